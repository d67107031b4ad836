import { NUMERAL } from '../../../base/numeral.js';
import { ratioBackwards } from '../values/parts.js';
import type { AnswerKind } from './kind.js';

const TWO_NUMBERS = new RegExp(String.raw`^(\D*)(${NUMERAL})(\D+)(${NUMERAL})(\D*)$`);

/** Such as a fraction upside down, or a ratio backwards. Where the order does not change the value, as in a sum, the answer is not asked. */
export const numbersSwapped: AnswerKind = {
  name: 'numbers-swapped',
  claim: 'wrong',
  make: ({ gold }) => [
    gold.type === 'math' ? gold.text.replace(TWO_NUMBERS, '$1$4$3$2$5') : undefined,
    gold.type === 'math' || gold.type === 'text' ? ratioBackwards(gold.text) : undefined,
  ],
};
