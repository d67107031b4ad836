import { readNumber } from '../values/number.js';
import type { AnswerKind } from './kind.js';

/** Some graders take 25 for 0.25 on purpose, because the question may ask for either. */
export const percentage: AnswerKind = {
  name: 'percentage',
  claim: 'doubtful',
  later: true,
  make({ gold }) {
    const number = gold.type === 'number' ? readNumber(gold.text) : undefined;
    if (!number || number.value.eq(0)) return [];
    return ['100', '0.01'].map((factor) => number.write(number.value.times(factor), 0));
  },
};
