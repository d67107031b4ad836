import { MustfailError } from '../../base/error.js';
import type { Json } from '../../base/json.js';
import { type Amount, hasDoubtfulScale, wholeAmount } from '../../claims/amounts.js';
import { type Convention, plainReading } from '../../claims/numeral.js';
import { rulesOut } from '../../claims/units.js';

/**
 * The decimal mark that a file's numbers agree on. A lone `1,25` may be a slip, so a comma needs a second sign:
 * another such number, thousands marked with points, or semicolons between the cells.
 */
export function conventionOf(cells: readonly (Json | undefined)[], delimiter: string | null): Convention | undefined {
  const amounts = cells.flatMap((cell) => (typeof cell === 'string' ? (wholeAmount(cell) ?? []) : []));
  const points = amounts.filter(({ readings }) => readings.point && !readings.comma);
  const commas = amounts.filter(({ readings }) => readings.comma && !readings.point);
  if (commas.length === 0) return points.length > 0 ? 'point' : undefined;
  const confirmed = commas.length > 1 || delimiter === ';' || commas.some(({ numeral }) => numeral.includes('.'));
  return confirmed && points.length === 0 ? 'comma' : undefined;
}

/** `place` names the file, the line and the column. */
export function numberIn(cell: Json, unit: string, convention: Convention | undefined, place: string): number {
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
