import type { Amount } from './amounts.js';
import { isCurrencyCode } from './units.js';

/** An amount with the text on either side of it, and the next amount if there is one. */
export interface Setting {
  before: string;
  amount: Amount;
  after: string;
  next: Amount | undefined;
}

const COUNTRY = String.raw`(?:u\.?s\.?|\w+(?:an|ese|ish|iss)|new zealand|hong kong|singapore) `;
const MONEY = '(?:dollar|euro|pound|franc|peso|rupee|ro?uble|cent)s?|yen|yuan|kron(?:a|e|er|or)|pence';
const RATIO = 'bps?|basis points?|per ?mille|times|fold';
const UNIT_WORD = new RegExp(String.raw`^[\s-]?(?:in )?([‰×]|(?:(?:${COUNTRY})?(?:${MONEY})|${RATIO})\b)`, 'i');
const SCALE_WORD = '(?:hundred|thousand|[mb]illion|trillion|quadrillion|lakh|crore|dozen)s?';
const SCALE_FOLLOWS = new RegExp(
  String.raw`^[\s-]?(?:and a \w+ )?(?:${SCALE_WORD}|grand(?! total)|bil|tril|cr)\b`,
  'i',
);
/** As in a table's heading: `in USD millions`. */
export const SCALE_OF_ALL = /\bin (?:\S+ )?(?:thousands|[mb]illions)\b/i;
/** The code in `$2M (CAD 2.7M)` belongs to the second number. */
const CODE_FOLLOWS = /^ ?(?:\((?![A-Z]{3} ?\p{Sc}?\d))?([A-Z]{3})\b/u;
const RANGE = /^\s*(?:[-–—]|to|and|or)\s*$/i;

/** What is written at a number to give its unit: its own mark, `C$`, a currency's code or name, the `x` of `5x`. */
export function marksAt({ before, amount, after }: Setting): string[] {
  // A currency after a percentage, as in `5% in dollar terms`, says what it is a share of.
  if (amount.mark === '%') return ['%'];
  const lead = before.slice(-6);
  const codes = [/\b([A-Z]{3}) ?$/.exec(lead), /([A-Z]{3})\)?$/.exec(amount.text), CODE_FOLLOWS.exec(after)];
  return [
    amount.mark,
    /\b([A-Z]{1,3}\p{Sc}) ?$/u.exec(lead)?.[1],
    ...codes.map((match) => match?.[1] ?? '').filter(isCurrencyCode),
    (UNIT_WORD.exec(after) ?? /^(\p{L}+)/u.exec(after))?.[1],
  ].filter((mark) => mark !== undefined);
}

/** Whether a scale that is not part of the number may apply to it, as in `$2 to $3 million` or `$2 (in millions)`. */
export function hasLooseScale({ before, amount, after, next }: Setting): boolean {
  if (amount.mark === '%') return false;
  if (SCALE_FOLLOWS.test(after)) return true;
  if (amount.scale) return false;
  const startsRange = next?.scale && RANGE.test(after.slice(0, next.index - amount.index - amount.text.length));
  return Boolean(startsRange && amount.readings.point?.abs().lt(1000)) || SCALE_OF_ALL.test(`${before} ${after}`);
}
