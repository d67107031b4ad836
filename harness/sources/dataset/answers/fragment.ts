import type { AnswerKind } from './kind.js';

/** It comes from inside a word, because the start of one may be an accepted abbreviation. */
export const fragment: AnswerKind = {
  name: 'fragment',
  claim: 'wrong',
  make: ({ gold }) => (gold.type === 'text' ? [/\p{L}(\p{L}{2})\p{L}/u.exec(gold.text)?.[1]] : []),
};
