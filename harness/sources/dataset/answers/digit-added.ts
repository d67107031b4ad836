import Big from 'big.js';
import { formsOf } from '../values/number.js';
import type { AnswerKind } from './kind.js';

export const digitAdded: AnswerKind = {
  name: 'digit-added',
  claim: 'wrong',
  make({ gold }) {
    if (gold.type === 'math' && /^-?\d+\/\d+$/.test(gold.text))
      return [gold.text.replace(/\d/, '7$&'), `${gold.text}3`];
    return formsOf(gold).flatMap(({ value, places, write }) => {
      const digits = value.toFixed(places);
      const edits = [digits.replace(/\d/, '7$&'), digits.replace(/\d+/, '$&3'), digits.replace(/\d+/, '$&0')];
      if (places > 0) edits.push(`${digits}9`);
      // With a thousands separator, the gold stands alone after the comma.
      if (value.e < 3) edits.push(digits.replace(/\d+/, (whole) => `4${whole.padStart(3, '0')}`));
      return edits.map((edit) => write(new Big(edit)));
    });
  },
};
