import type Big from 'big.js';
import { escapePattern } from '../../spec/pattern.js';
import { findText } from '../../spec/text/find.js';
import { amountsIn, hasDoubtfulScale, negated } from './amounts.js';
import { hasLooseScale, marksAt, type Setting } from './beside.js';
import type { Claim } from './types.js';
import { folded, rulesOut } from './units.js';

/** After these a bracket opens an accountant's negative. Elsewhere it may open an aside. */
const INTRODUCES_A_FIGURE = /(?:\b(?:is|are|was|were|of|at|to)|[:=])\s*$/i;

const caseless = (text: string): string => text.toLowerCase().toUpperCase();
const levelled = (text: string): string => folded(text).replace(/\s+/g, ' ').replaceAll('’', "'");

/** Whether a sentence has a name as whole words, so that `Acme` is not found in `Acmeco`. */
export function finderIn(sentence: string): (name: string) => boolean {
  const text = levelled(sentence);
  return (name) => text.includes(levelled(name)) && findText(text, levelled(name), { edges: 'token' }) !== undefined;
}

/** Whether a sentence has a name other than as part of a longer one: `Q3 2025` does not name the year `2025`. */
export function namesAlone(sentence: string, name: string, others: readonly string[]): boolean {
  const longer = [...new Set(others.map(levelled))].filter(
    (other) => other !== levelled(name) && finderIn(other)(name),
  );
  return finderIn(longer.reduce(without, levelled(sentence)))(name);
}

/** The numbers of a claim's sentence. The year of its period is none, and neither is a digit of its entity. */
export function figuresOf({ sentence, entity, period }: Claim): Setting[] {
  const rest = [period, entity].reduce<string>((text, name) => (name?.trim() ? without(text, name) : text), sentence);
  return amountsIn(rest).map((amount, place, amounts) => ({
    before: rest.slice(0, amount.index),
    amount,
    after: rest.slice(amount.index + amount.text.length),
    next: amounts[place + 1],
  }));
}

/** Only whole numbers go: the period `2024` must not turn `2024.5` into `.5`. */
function without(text: string, name: string): string {
  // Compiling the pattern costs far more than this look, and a name that is not there may be of any length.
  if (!caseless(text).includes(caseless(name.trim()))) return text;
  const pattern = String.raw`(?<![\w$]|\d[.,])${escapePattern(name.trim())}(?!\w|[.,]\d)`;
  return text.replace(new RegExp(pattern, 'giu'), '_');
}

/** English is assumed, so `1,250` is a thousand and more. Whatever leaves a doubt beyond that has no value. */
function valueInProse(figure: Setting): Big | undefined {
  const { amount, before } = figure;
  const { numeral, readings, scale, mark, bracketed, text } = amount;
  const mayBeThousands = numeral.includes('.') && readings.comma && !scale && mark !== '%';
  if (mayBeThousands || hasDoubtfulScale(amount) || hasLooseScale(figure)) return undefined;
  if (!bracketed) return readings.point;
  return !text.startsWith('(') || INTRODUCES_A_FIGURE.test(before) ? negated(amount).readings.point : undefined;
}

/** The figures of the sentence that are the claimed value, in its unit. */
export function statingValue(claim: Claim, claimed: number): Setting[] {
  const { unit } = claim;
  const isInUnit = (figure: Setting): boolean => !unit?.trim() || !marksAt(figure).some((mark) => rulesOut(mark, unit));
  return figuresOf(claim).filter((figure) => valueInProse(figure)?.eq(claimed) && isInUnit(figure));
}

export function statesValue(claim: Claim, claimed: number): boolean {
  return statingValue(claim, claimed).length > 0;
}

/** The first number of the sentence that can be read in more than one way, as it is written. */
export function ambiguousFigure(claim: Claim): string | undefined {
  return figuresOf(claim).find((figure) => valueInProse(figure) === undefined)?.amount.text;
}
