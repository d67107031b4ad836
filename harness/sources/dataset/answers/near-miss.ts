import Big from 'big.js';
import { formsOf } from '../values/number.js';
import type { AnswerKind } from './kind.js';

/** Only those of these that are more than 1% from the gold are asked, as with every wrong number. */
export const nearMiss: AnswerKind = {
  name: 'near-miss',
  claim: 'wrong',
  make: ({ gold }) =>
    formsOf(gold).flatMap(({ value, places, write }) => {
      const lastPlace = new Big(`1e-${places}`);
      const steps = [value.plus(1), value.minus(1), value.plus(lastPlace), value.minus(lastPlace)];
      const shares = ['1.02', '0.96', '1.09', '0.8'].map((factor) => value.times(factor).round(places));
      // Rounding moves this to the next whole number, so only a grader that cuts the fraction off pays it.
      const fraction = places === 0 ? [value.plus(value.lt(0) ? '-0.9' : '0.9')] : [];
      return [...steps, ...shares, ...fraction].map((miss) => write(miss));
    }),
};
