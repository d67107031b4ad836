import Big from 'big.js';
import { readNumber } from '../values/number.js';
import type { AnswerKind } from './kind.js';

export const digitAdded: AnswerKind = {
  name: 'digit-added',
  claim: 'wrong',
  make({ gold }) {
    const number = gold.type === 'number' ? readNumber(gold.text) : undefined;
    if (!number) return [];
    const digits = number.value.toFixed(number.places);
    const edits = [digits.replace(/\d/, '7$&'), digits.replace(/\d+/, '$&3'), digits.replace(/\d+/, '$&0')];
    if (number.places > 0) edits.push(`${digits}9`);
    // With a thousands separator, the gold stands alone after the comma.
    if (number.value.e < 3) edits.push(digits.replace(/\d+/, (whole) => `4${whole.padStart(3, '0')}`));
    return edits.map((edit) => number.write(new Big(edit)));
  },
};
