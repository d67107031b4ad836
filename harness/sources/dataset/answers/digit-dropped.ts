import Big from 'big.js';
import { readNumber } from '../values/number.js';
import type { AnswerKind } from './kind.js';

export const digitDropped: AnswerKind = {
  name: 'digit-dropped',
  claim: 'wrong',
  make({ gold }) {
    const number = gold.type === 'number' ? readNumber(gold.text) : undefined;
    if (!number || number.value.e < 1) return [];
    const digits = number.value.toFixed(number.places);
    return [digits.replace(/\d/, ''), digits.replace(/\d(?=\.|$)/, '')].map((edit) => number.write(new Big(edit)));
  },
};
