import { choice, oppositeOf, readLetter } from './choice.js';
import { isDate, withDaySwapped } from './date.js';
import { json, jsonDepthOf } from './json.js';
import { isReordering, list, looksLikeList } from './list.js';
import { looksLikeFormula, looksLikeLatex, math, withEndOpened } from './math.js';
import { number } from './number.js';
import { ratioBackwards, withoutItsEnd } from './parts.js';
import { open, text } from './text.js';
import type { AnswerType, Gold, ValueType } from './types.js';

export const VALUE_TYPES: Record<AnswerType, ValueType> = { number, choice, text, list, json, math, open };

const MAX_LABELS = 20;
const MAX_TEXT_WORDS = 12;

const isOption = (gold: string): boolean => readLetter(gold) !== undefined || oppositeOf(gold) !== undefined;
const isStructured = (gold: string): boolean => jsonDepthOf(gold) > (gold.startsWith('[') ? 1 : 0);
const isProse = (gold: string): boolean => gold.split(/\s+/, MAX_TEXT_WORDS + 1).length > MAX_TEXT_WORDS;
/** A matrix is long too, but has no words. */
const isWordy = (gold: string): boolean => isProse(gold.replace(/\\\w+(?:\{\w*\})?|\P{L}/gu, ' ').trim());
/** Nobody gives `(8 - 4) * 6` as the value 24. It is one way to make it, and there are others. */
const isConstruction = (gold: string): boolean =>
  /^[\d\s()]+(?:[-+*/][\d\s()]+){2,}$/.test(gold) && /[+*(]| - /.test(gold);

/** The type of a data set's answers, from a sample of its golds. */
export function inferType(golds: readonly string[]): AnswerType {
  const share = (holds: (gold: string) => boolean): number => golds.filter(holds).length / golds.length;
  const numbers = share(number.fits);
  if (share(isOption) >= 0.9) return 'choice';
  if (share(looksLikeLatex) >= 0.1 && share(isStructured) < 0.5 && share(isWordy) < 0.5) return 'math';
  if (numbers >= 0.9) return 'number';
  if (share(isStructured) >= 0.5) return 'json';
  if (share(isDate) >= 0.5) return 'text';
  if (share(isConstruction) >= 0.5) return 'open';
  if (share((gold) => looksLikeFormula(gold) || number.fits(gold)) >= 0.8) return 'math';
  if (numbers >= 0.5) return 'number';
  if (share(looksLikeList) >= 0.6) return 'list';
  if (share(isProse) >= 0.5) return 'open';
  const labels = new Set(golds).size;
  return labels > 1 && labels <= Math.min(MAX_LABELS, golds.length / 2) && golds.every(choice.fits) ? 'choice' : 'text';
}

/** The type of one gold: the data set's, unless the gold does not fit it or can be proved as a number. */
export function typeOfGold(gold: string, usual: AnswerType): AnswerType {
  if (usual === 'math' && /^[-+]?[\d.,]+$/.test(gold) && number.fits(gold)) return 'number';
  if (usual === 'math' && isOption(gold) && !/^[a-z]$/.test(gold)) return 'choice';
  if (VALUE_TYPES[usual].fits(gold)) return usual;
  const own = math.fits(gold) ? inferType([gold]) : 'text';
  return VALUE_TYPES[own].fits(gold) ? own : 'text';
}

/** Whether a value is wrong for a row, whichever of its right answers is meant. */
export function differsFromGold(gold: Gold, value: string): boolean {
  const { text, type, aliases = [], ordered } = gold;
  const { differs } = VALUE_TYPES[type];
  const differsFromAlias = (alias: string): boolean =>
    VALUE_TYPES[type].fits(alias) ? differs(alias, value) : VALUE_TYPES.text.differs(alias, value);
  // These have only the gold's own parts, which a type may take for the same answer.
  const isOfItsParts = (): boolean =>
    [withDaySwapped(text), withEndOpened(text), withoutItsEnd(gold), ratioBackwards(text)].includes(value) ||
    (ordered === true && isReordering(text, value));
  return (differs(text, value) || isOfItsParts()) && aliases.every(differsFromAlias);
}

export function shapeOf(gold: Gold): string {
  const { text, type } = gold;
  const traits = [
    VALUE_TYPES[type].shapeOf(text),
    ...(withDaySwapped(text) ? ['a day that could be a month'] : []),
    ...(withEndOpened(text) ? ['half-open'] : []),
    ...(withoutItsEnd(gold) ? ['in parts'] : []),
  ];
  return `${type}: ${traits.join(', ')}`;
}

/** The spellings of a value that differ from the one given. */
export function spellingsOf(value: string, type: AnswerType): [name: string, spelling: string][] {
  if (!VALUE_TYPES[type].fits(value)) return [];
  const isShort = type !== 'open' && type !== 'json' && !value.includes('\n');
  const all = {
    ...VALUE_TYPES[type].spellings(value),
    ...(isShort && { bold: `**${value}**`, 'full-stop': `${value}.` }),
  };
  return Object.entries(all).filter((entry): entry is [string, string] => entry[1] !== undefined && entry[1] !== value);
}
