import Big from 'big.js';
import type { Json } from '../../base/json.js';
import { EXPONENT, mayBeList, NUMERAL, numberOf } from '../../base/numeral.js';
import { isOldReading } from '../../migrations/old-reading.js';
import { COST, spend } from '../budget.js';
import { inPlainNotation, withPointsAsGroups } from './notation.js';

export interface FoundNumber {
  value: Big;
  /** As it is written, such as `-$1,200.50`. */
  text: string;
  /** The same in ASCII digits, with a decimal point and commas between thousands. */
  plain: string;
  index: number;
}

const sign = String.raw`(?:[-+−]\p{Sc}?)?`;
const number = new RegExp(`${sign}${NUMERAL}${EXPONENT}?`, 'gu');
/** Release 0.1 knew no lakhs. */
const numberAfterNoLetter = new RegExp(
  String.raw`(?<![\p{L}\p{N}_])${sign}(?:\d\d?(?=,\d\d,)|${NUMERAL})${EXPONENT}?`,
  'gu',
);

/** The numbers in a text. Each is read whole or not at all: `USD1,250` holds 1250, and `v1.2` holds none. */
export function numbersIn(text: string): FoundNumber[] {
  const found = isOldReading() ? [...text.matchAll(numberAfterNoLetter)] : [...wholeNumbers(inPlainNotation(text))];
  spend(COST.step * found.length);
  return found.map(({ 0: plain, index }) => ({
    value: numberOf(plain),
    text: text.slice(index, index + plain.length),
    plain,
    index,
  }));
}

/** The numbers under each honest reading of a text. `5,10,100` is 510,100 in India, and elsewhere three numbers. `1.250 €` has two too. */
export function readingsOfNumbers(text: string): FoundNumber[][] {
  const asList = (run: string, index: number): string => {
    const before = text.slice(Math.max(0, index - 12), index).trimEnd();
    if (/\p{Sc}$/u.test(before) || endsInCurrency(before.replace(/\.$/, ''))) return run;
    const isList = mayBeList(run) || (before.endsWith('[') && !/,0\d/.test(run));
    return isList && /,\d{3}(?!\d)/.test(run) ? run.replaceAll(',', ';') : run;
  };
  const listed = isOldReading() ? text : text.replace(/(?<!\d|\d\.)\d+(?:,\d+)+/g, asList);
  return [...new Set([text, listed, isOldReading() ? text : withPointsAsGroups(text)])].map(numbersIn);
}

function* wholeNumbers(text: string): Generator<RegExpExecArray> {
  const pattern = new RegExp(number);
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    const { 0: written, index } = match;
    const before = text.slice(Math.max(0, index - 12), index);
    if (!/[\p{L}\p{N}_]$/u.test(before)) yield match;
    else if (/^\d/.test(written)) {
      if (isAmountAfter(before, written, text.slice(pattern.lastIndex, pattern.lastIndex + 2))) yield match;
      else while (/^\.\d/.test(text.slice(pattern.lastIndex, pattern.lastIndex + 2))) skipDigits(pattern, text);
    } else if (/^[-−]/.test(written) && takesSign(before)) yield match;
    // The hyphen of `ORD-12` or the stop of `No.5` is punctuation, and the number starts after it.
    else pattern.lastIndex = index + 1;
  }
}

function skipDigits(pattern: RegExp, text: string): void {
  do pattern.lastIndex++;
  while (/\d/.test(text.charAt(pattern.lastIndex)));
}

/** A letter of a script with no capitals. Most of these, such as Japanese and Thai, put no space before a number. */
const CASELESS = /[\p{Lo}\p{Lm}]$/u;
/** After `1万`, the digits of `2,000` are the tail of 12,000. */
const MULTIPLIER = /\d[十百千万萬億亿兆십백천만억조]+$/u;

/** Whether digits that touch the letters before them are a number, and not part of a name such as `A12`. */
function isAmountAfter(before: string, written: string, after: string): boolean {
  if (CASELESS.test(before)) return !MULTIPLIER.test(before);
  if (endsInCurrency(before) || /(?<![\p{L}\p{N}_])_+$/u.test(before)) return true;
  const isVersion = /(?<!\p{L})v$/iu.test(before) || /^\.\d/.test(after);
  return !isVersion && /,|\.\d\d$/.test(written);
}

/** In a range, such as `100円-200円`, a hyphen is no sign. */
function takesSign(before: string): boolean {
  return (CASELESS.test(before) || endsInCurrency(before)) && !/\d ?\p{L}{1,3}$/u.test(before);
}

const ABBREVIATIONS = ['Rs', 'Rp', 'RM', 'RMB', 'kr', 'Kr', 'Fr', 'Ft', 'Kč', 'zł', 'Tk', 'KSh', 'Ksh', 'руб', 'грн'];
let currencies: Set<string> | undefined;

function endsInCurrency(before: string): boolean {
  currencies ??= new Set([...Intl.supportedValuesOf('currency'), ...ABBREVIATIONS]);
  return currencies.has(/\p{LC}*$/u.exec(before)?.[0] ?? '');
}

/** The decimal that a JSON number is, or that a text is as a whole. */
export function decimalOf(value: Json): Big | undefined {
  if (typeof value === 'number') return Number.isFinite(value) ? new Big(value) : undefined;
  if (typeof value === 'bigint') return new Big(String(value));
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
