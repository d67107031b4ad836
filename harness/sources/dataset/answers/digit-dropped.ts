import Big from 'big.js';
import { formsOf } from '../values/number.js';
import { isCodeEndingInZero } from '../values/text.js';
import type { AnswerKind } from './kind.js';

export const digitDropped: AnswerKind = {
  name: 'digit-dropped',
  claim: 'wrong',
  make({ gold }) {
    if (gold.type === 'text') return isCodeEndingInZero(gold.text) ? [gold.text.slice(0, -1)] : [];
    return formsOf(gold).flatMap(({ value, places, write }) => {
      const digits = value.toFixed(places);
      const edits = value.e < 1 ? [] : [digits.replace(/\d/, ''), digits.replace(/\d(?=\.|$)/, '')];
      return edits.map((edit) => write(new Big(edit)));
    });
  },
};
