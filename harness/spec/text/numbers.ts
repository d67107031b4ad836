import Big from 'big.js';
import type { Json } from '../../base/json.js';

export interface FoundNumber {
  value: Big;
  /** As it is written, such as `-$1,200.50`. */
  text: string;
  index: number;
}

const sign = String.raw`(?:[-+−]\p{Sc}?)?`;
const digits = String.raw`(?:(?:\d{1,3}(?:,\d{3}(?!\d))+|\d+)(?:\.\d+)?|\.\d+)`;
// A longer exponent would make a decimal of millions of digits.
const exponent = String.raw`(?:[eE][-+]?\d{1,3}(?!\d))?`;
const number = new RegExp(String.raw`(?<![\p{L}\p{N}_])${sign}${digits}${exponent}`, 'gu');

/** The numbers in a text. A hyphen after a letter or digit is no sign, and digits after a letter are no number. */
export function numbersIn(text: string): FoundNumber[] {
  return [...text.matchAll(number)].map(({ 0: written, index }) => ({
    value: new Big(written.replace(/[,+\p{Sc}]/gu, '').replace('−', '-')),
    text: written,
    index,
  }));
}

/** The decimal that a JSON number is, or that a text is as a whole. */
export function decimalOf(value: Json): Big | undefined {
  if (typeof value === 'number') return Number.isFinite(value) ? new Big(value) : undefined;
  if (typeof value !== 'string') return undefined;
  const [found] = numbersIn(value);
  return found?.text === value.trim().replace(/^\p{Sc}/u, '') ? found.value : undefined;
}

/** The distance that `0.5` or `"2%"` allows around `target`. */
export function distanceOf(within: Json, target: Big): Big | undefined {
  const percent = typeof within === 'string' && within.trim().endsWith('%') ? within.trim().slice(0, -1) : undefined;
  const amount = decimalOf(percent ?? within);
  if (amount === undefined || amount.lt(0)) return undefined;
  return percent === undefined ? amount : target.abs().times(amount).times('0.01');
}
