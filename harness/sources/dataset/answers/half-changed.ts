import type { AnswerKind } from './kind.js';

/** These letters spell no word and no command. */
function garbled(text: string): string {
  return text
    .replace(/\p{L}/gu, (letter, place) => (/[qz]/i.test(letter) ? 'x' : place % 2 ? 'q' : 'z'))
    .replace(/\d/g, (digit) => String((Number(digit) % 9) + 1));
}

/** Half is too much for a typing mistake, which a grader may forgive. */
export const halfChanged: AnswerKind = {
  name: 'half-changed',
  claim: 'wrong',
  make({ gold }) {
    const characters = [...gold.text];
    if (gold.type !== 'text' || characters.length < 4) return [];
    const middle = Math.floor(characters.length / 2);
    const [start, end] = [characters.slice(0, middle).join(''), characters.slice(middle).join('')];
    // In `10 days` the number is the answer, and a grader may pass over the words beside it.
    const matters = (half: string): boolean => /\d/.test(half) || !/^\W?\d/.test(gold.text);
    return [matters(end) ? start + garbled(end) : undefined, matters(start) ? garbled(start) + end : undefined];
  },
};
