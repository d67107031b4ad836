import type { ValueType } from './types.js';

const ARTICLES = ['a', 'an', 'the'];

/** The scripts of India and Thailand write most vowels as marks, and those are no accents. */
const VOWEL_SIGNS = Array.from({ length: 9 }, (_, script) => 0x93e + script * 0x80)
  .map((first) => `${String.fromCharCode(first)}-${String.fromCharCode(first + 14)}`)
  .join('')
  .concat('\u0e31\u0e34-\u0e39');
const VOWEL_SIGN = new RegExp(`[${VOWEL_SIGNS}]`, 'gu');
const ACCENT = new RegExp(`(?![${VOWEL_SIGNS}])\\p{M}`, 'gu');

export function withoutVowelSigns(text: string): string {
  return text.replace(VOWEL_SIGN, '');
}

/** Such as `0x1a0` and `A100`, which a grader that strips zeros takes for `0x1a` and `A10`. */
export function isCodeEndingInZero(text: string): boolean {
  return /^\w+0$/.test(text) && /[1-9a-f]/i.test(text.replace(/^0[xbo]|^[a-z]+(?=\d+$)/i, ''));
}

/** The words that are left when case, accents, punctuation and articles are set aside. */
export function plainWordsOf(text: string): string[] {
  const plain = text.normalize('NFKD').toLowerCase().replace(ACCENT, '');
  const words = plain.match(/[\p{L}\p{N}\p{M}]+/gu) ?? plain.match(/\S/gu) ?? [];
  const telling = words.filter((word) => !ARTICLES.includes(word));
  return telling.length > 0 ? telling : words;
}

const isDenial = (word: string): boolean => ['not', 'non'].includes(word);

const NOTHING =
  /^n\/?an?$|\b(?:none|null|nil|nothing|neither|empty(?:set)?|varnothing|undefined|unknown|unanswerable|impossible|infeasible|cannot|not? \w+|dne)\b|∅/i;

/** Whether an answer is that there is none, which can be said in many words. */
export function saysNothing(answer: string): boolean {
  return answer.length < 60 && NOTHING.test(answer);
}

export const text: ValueType = {
  proved: false,
  fits: () => true,

  shapeOf(gold) {
    const traits = [
      gold.length <= 3 && 'short',
      /\s/.test(gold) ? 'several words' : 'one word',
      gold.includes('\n') && 'lines',
      /\d/.test(gold) && 'digits',
      isCodeEndingInZero(gold) && 'round',
      /[^\p{ASCII}]/u.test(gold) && 'not ASCII',
      !/[a-z\d]/i.test(gold.replace(/\b(?:an?|the)\b/gi, '')) && 'no Latin word',
    ];
    return traits.filter(Boolean).join(', ');
  },

  /** `Obama` may be right for `Barack Obama`, and `Paris, France` for `Paris`. */
  differs(gold, value) {
    if (saysNothing(gold) && saysNothing(value)) return false;
    const [right, other] = [plainWordsOf(gold), plainWordsOf(value)];
    const holds = (all: string[], some: string[]): boolean => some.every((word) => all.includes(word));
    if (right.some(isDenial) !== other.some(isDenial)) return true;
    return !holds(right, other) && !holds(other, right) && right.join('') !== other.join('');
  },

  spellings: (gold) => ({ 'lower-case': gold.toLowerCase(), 'upper-case': gold.toUpperCase() }),
};

/** A task with many right answers. Another row's gold differs, but that does not make it wrong. */
export const open: ValueType = { ...text, differs: (gold, value) => gold !== value, spellings: () => ({}) };
