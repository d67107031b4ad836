import { MustfailError } from '../../base/error.js';
import type { Json } from '../../base/json.js';
import { type Row, readTable } from '../../base/table-file.js';
import { readTextFile } from '../../base/text-file.js';
import { SCALE_OF_ALL } from '../../claims/beside.js';
import type { Convention } from '../../claims/numeral.js';
import { limitsOver } from '../../claims/references.js';
import type { ClaimLimits, Reference } from '../../claims/types.js';
import { unitOf } from '../../claims/units.js';
import { conventionOf, numberIn } from './cell-numbers.js';

export interface ReferenceFile {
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

function cellsOf({ line, cells }: Row, file: string, convention: Convention | undefined): Cells {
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
