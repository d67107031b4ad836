import { MustfailError } from '../../base/error.js';
import type { Json } from '../../base/json.js';
import { type Convention, plainReading } from '../../base/numeral.js';
import { readTable, type TableRow } from '../../base/table-file.js';
import { readTextFile } from '../../base/text-file.js';
import { type Amount, hasDoubtfulScale, wholeAmount } from './amounts.js';
import { SCALE_OF_ALL } from './beside.js';
import { limitsOver } from './references.js';
import type { ClaimLimits, Reference } from './types.js';
import { rulesOut, unitOf } from './units.js';

interface ReferenceFile {
  references: Reference[];
  limits: Record<string, Partial<ClaimLimits>>;
}

const FIGURE = ['entity', 'metric', 'period', 'value'];
const LIMITS = ['pass_within', 'review_within'];

const isBlank = (cell: Json | undefined): boolean => String(cell ?? '').trim() === '';

/** A row with a unit and limits but no figure sets the limits of that unit. */
export function readReferenceFile(file: string, warn: (text: string) => void): ReferenceFile {
  const { rows, delimiter } = readTable(file, { columns: [...FIGURE, 'unit'], optional: LIMITS });
  if (delimiter !== null) refuseScaleInTitle(file, rows[0]?.line ?? 1);
  const numbers = rows.flatMap(({ cells }) => ['value', ...LIMITS].map((column) => cells[column]));
  const convention = conventionOf(numbers, delimiter);
  for (const column of new Set(rows.flatMap(({ cells }) => Object.keys(cells)))) {
    if (LIMITS.includes(column) || !/limit|toleran|threshold|within|^pass|^review$/i.test(column)) continue;
    warn(`${file}: Column "${column}" is not read. Limits go in ${LIMITS.join(' and ')}.`);
  }

  const references: Reference[] = [];
  const limits = new Map<string, Partial<ClaimLimits>>();
  for (const row of rows) {
    const { place, text, number } = cellsOf(row, file, convention);
    const unit = text('unit');
    const [passWithin, reviewWithin] = LIMITS.map((column) =>
      isBlank(row.cells[column]) ? undefined : number(column),
    );
    const own = { passWithin, reviewWithin };
    limitsOver(undefined, own, place);
    if ((passWithin ?? reviewWithin) === undefined || !FIGURE.every((column) => isBlank(row.cells[column]))) {
      const names = { entity: text('entity'), metric: text('metric'), period: text('period'), unit };
      references.push({ ...names, value: number('value'), ...own });
    } else if (limits.has(unitOf(unit))) {
      throw new MustfailError('input', `${place}: An earlier row sets the limits of "${unit}" too. Remove one.`);
    } else limits.set(unitOf(unit), own);
  }
  if (references.length === 0) throw new MustfailError('input', `${file} has limits but no figures. Add a row.`);
  return { references, limits: Object.fromEntries(limits) };
}

/** A title is skipped, but one that scales every figure below it must not be. */
function refuseScaleInTitle(file: string, firstRow: number): void {
  for (const [index, line] of readTextFile(file)
    .split('\n', firstRow - 1)
    .entries()) {
    const scale = SCALE_OF_ALL.exec(line)?.[0];
    if (scale === undefined) continue;
    const mend = 'Write each value in full or with its scale, as 1.25M, and remove those words';
    throw new MustfailError('input', `${file}:${index + 1}: "${scale}" is not applied to the values. ${mend}.`);
  }
}

interface Cells {
  place: string;
  text(column: string): string;
  number(column: string): number;
}

function cellsOf({ line, cells }: TableRow, file: string, convention: Convention | undefined): Cells {
  const place = `${file}:${line}`;
  const filled = (column: string): string | number => {
    const cell = cells[column];
    if ((typeof cell === 'string' || typeof cell === 'number') && !isBlank(cell)) return cell;
    const problem = isBlank(cell) ? 'is empty. Fill it in, or remove the row' : 'must be text or a number';
    throw new MustfailError('input', `${place}: "${column}" ${problem}.`);
  };
  const text = (column: string): string => String(filled(column)).trim();
  return {
    place,
    text,
    number: (column) => numberIn(filled(column), text('unit'), convention, `${place}: "${column}"`),
  };
}

/**
 * The decimal mark that a file's numbers agree on. A lone `1,25` may be a slip, so a comma needs a second sign:
 * another such number, thousands marked with points, or semicolons between the cells.
 */
function conventionOf(cells: readonly (Json | undefined)[], delimiter: string | null): Convention | undefined {
  const amounts = cells.flatMap((cell) => (typeof cell === 'string' ? (wholeAmount(cell) ?? []) : []));
  const points = amounts.filter(({ readings }) => readings.point && !readings.comma);
  const commas = amounts.filter(({ readings }) => readings.comma && !readings.point);
  if (commas.length === 0) return points.length > 0 ? 'point' : undefined;
  const confirmed = commas.length > 1 || delimiter === ';' || commas.some(({ numeral }) => numeral.includes('.'));
  return confirmed && points.length === 0 ? 'comma' : undefined;
}

/** `place` names the file, the line and the column. */
function numberIn(cell: Json, unit: string, convention: Convention | undefined, place: string): number {
  const refuse = (problem: string): never => {
    throw new MustfailError('input', `${place} is ${JSON.stringify(cell).slice(0, 60)}, which ${problem}.`);
  };
  if (typeof cell === 'number') return Number.isFinite(cell) ? cell : refuse('is too large');
  const amount = typeof cell === 'string' ? wholeAmount(cell) : undefined;
  if (!amount || !(amount.readings.point || amount.readings.comma)) {
    return refuse('is not a number. Write one such as 1250000, $1.25M or 89.7%');
  }
  if (rulesOut(amount.mark, unit)) refuse(`is not in the row's unit, ${JSON.stringify(unit)}. Correct one of them`);
  if (hasDoubtfulScale(amount)) refuse(`is ambiguous: "${amount.scale}" may be a scale or a unit. Write digits alone`);
  const value = (convention ? amount.readings[convention] : plainReading(amount.readings)) ?? refuse(unclear(amount));
  return value.eq(value.toNumber()) ? value.toNumber() : refuse('has too many digits. Round it to 15');
}

function unclear({ numeral, readings: { point, comma } }: Amount): string {
  const spellings = [point, comma].flatMap((value) => value?.toFixed().replace(/^(-?\d{1,3}\.\d{3})$/, '$10') ?? []);
  const mark = numeral.includes(',') ? 'comma' : 'point';
  return `is ambiguous: the file does not show whether a ${mark} marks decimals or thousands. Write ${spellings.join(' or ')}`;
}
