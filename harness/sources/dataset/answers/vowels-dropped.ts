import { withoutVowelSigns } from '../values/text.js';
import type { AnswerKind } from './kind.js';

/** `\w` matches no vowel sign, so a grader that strips punctuation with it takes कम for काम. */
export const vowelsDropped: AnswerKind = {
  name: 'vowels-dropped',
  claim: 'wrong',
  make: ({ gold }) => (gold.type === 'text' ? [withoutVowelSigns(gold.text)] : []),
};
