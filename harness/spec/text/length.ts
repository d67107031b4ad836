import { COST, spend } from '../budget.js';

/** A word is a run of anything but white space, so `well-known` is one and a dash that stands alone is one. */
export function wordsOf(text: string): string[] {
  return text.match(/\S+/g) ?? [];
}

export function countWords(text: string): number {
  return wordsOf(text).length;
}

/** A character is a Unicode code point, as in JSON Schema and Python. */
export function countCharacters(text: string): number {
  return text.length - (text.match(/[\u{10000}-\u{10ffff}]/gu)?.length ?? 0);
}

/** The counts of a text's characters that verifiers use. `limit` is the highest count that the caller tells apart. */
export function countsOf(text: string, limit: number): number[] {
  return [countCharacters(text), text.length, countGraphemes(text, limit)];
}

/** What can join the character beside it. Most texts have none, and segmenting is slow. */
const JOINS = /[\p{M}\p{Cf}\p{Emoji_Modifier}\p{Regional_Indicator}\u0e33\u0eb3\u1100-\u11ff\uff9e\uff9f]|\r\n/u;
const WINDOW = 128;
let segmenter: Intl.Segmenter | undefined;

/** The characters that a reader sees, so that a hand with its skin tone is one. Counting stops soon after `limit`. */
export function countGraphemes(text: string, limit: number): number {
  if (!JOINS.test(text)) return countCharacters(text);
  segmenter ??= new Intl.Segmenter('en');
  let [count, start, size] = [0, 0, WINDOW];
  // Node copies the whole input for each segment, so it is given a window at a time.
  while (count <= limit) {
    spend(COST.step * size);
    const segments = [...segmenter.segment(text.slice(start, start + size))];
    if (start + size >= text.length) return count + segments.length;
    // The last two may belong together, if the window ends inside a character.
    const settled = segments.at(-2)?.index ?? 0;
    count += Math.max(0, segments.length - 2);
    [start, size] = [start + settled, settled === 0 ? 2 * size : WINDOW];
  }
  return count;
}
