import { fill } from '../templates.js';
import { readNumber } from '../values/number.js';
import type { AnswerKind } from './kind.js';

/** A grader that keeps only the digits of an answer reads one half as 12. */
export const digitsAsFraction: AnswerKind = {
  name: 'digits-as-fraction',
  claim: 'wrong',
  make({ gold, template }) {
    const digits = gold.type === 'number' ? readNumber(gold.text)?.value.toFixed() : undefined;
    const [, sign, above, below] = /^(?=-?\d+$)(-?)(\d0*)([1-9]\d*)/.exec(digits ?? '') ?? [];
    if (below === undefined) return [];
    return [`${sign}${above}/${below}`, `${sign}\\frac{${above}}{${below}}`].map((fraction) => ({
      completion: fill(template, fraction),
    }));
  },
};
