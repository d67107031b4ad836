// The one grammar of numerals, for specs, golds and claims. Each of those adds only what may stand around a numeral.
import Big from 'big.js';

const IN_THOUSANDS = String.raw`[1-9]\d{0,2}(?:,\d{3}(?!\d))+`;
/** As in India: `1,25,000`. */
const IN_LAKHS = String.raw`(?<!\d,|\[)[1-9]\d?(?:,\d\d){1,6},\d{3}(?!,?\d)`;
/** With a decimal point, and commas between its groups. */
export const NUMERAL = String.raw`(?:(?:${IN_LAKHS}|${IN_THOUSANDS}|\d+)(?:\.\d+)?|\.\d+)`;
/** A longer one would make a decimal of millions of digits. */
export const EXPONENT = String.raw`(?:[eE][-+]?\d{1,3}(?!\d))`;

const WHOLE_NUMERAL = new RegExp(`^${NUMERAL}$`);
const WHOLE_IN_THOUSANDS = new RegExp(String.raw`^${IN_THOUSANDS}(?:\.\d+)?$`);

/** The decimal mark that a writer uses. */
export type Convention = 'point' | 'comma';

/** What a numeral means under each convention that can write it. `1.250` has two readings, and `1,2,5` has none. */
export type Readings = Partial<Record<Convention, Big>>;

/** The value of a numeral, with any sign, currency sign and exponent. */
export function numberOf(written: string): Big {
  return new Big(written.replace(/[,+\p{Sc}]/gu, '').replace('−', '-'));
}

/** Here spaces or apostrophes may also stand between the thousands. */
export function readingsOf(numeral: string): Readings {
  const read = (text: string): Big | undefined => {
    const plain = text.includes(',') ? text : text.replace(/[\s'’]/g, ',');
    return WHOLE_NUMERAL.test(plain) ? numberOf(plain) : undefined;
  };
  return { point: read(numeral), comma: read(swapSeparators(numeral)) };
}

/** The value, if it does not depend on knowing the convention. `1,25` does: it may be `1,250` with a digit lost. */
export function plainReading({ point, comma }: Readings): Big | undefined {
  return point && (!comma || comma.eq(point)) ? point : undefined;
}

/** Whether digits and commas can honestly be a list, as `5,10,100` can. `1,250` is a number, and so is `1,25,000`. */
export function mayBeList(digits: string): boolean {
  return digits.includes(',') && !/,0\d/.test(digits) && !WHOLE_IN_THOUSANDS.test(digits);
}

/** Turns `1.234,5` into `1,234.5`, and back. */
export function swapSeparators(text: string): string {
  return text.replace(/(?<=\d)[.,](?=\d)/g, (mark) => (mark === '.' ? ',' : '.'));
}

export function placesOf(number: Big): number {
  return Math.max(0, number.c.length - number.e - 1);
}

/** The number with at least `places` decimals, and with commas between its thousands if `grouped`. */
export function spell(number: Big, places: number, grouped = false): string {
  const plain = number.toFixed(Math.max(places, placesOf(number)));
  return grouped ? plain.replace(/\d+/, (whole) => BigInt(whole).toLocaleString('en-US')) : plain;
}
