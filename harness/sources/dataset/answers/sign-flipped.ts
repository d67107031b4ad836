import { valuesIn } from '../values/math.js';
import { formsOf } from '../values/number.js';
import type { AnswerKind } from './kind.js';

export const signFlipped: AnswerKind = {
  name: 'sign-flipped',
  claim: 'wrong',
  make({ gold }) {
    const { text, type } = gold;
    if (type === 'number') return formsOf(gold).map(({ value, write }) => write(value.neg()));
    // With a variable or a ±, the negative may describe the same set of values.
    const isConstant = !/[a-z=±$]/i.test(text.replace(/\\(?:[dt]?frac|sqrt|pi)/g, ''));
    if (type !== 'math' || !isConstant || valuesIn(text).length !== 1) return [];
    return [text.startsWith('-') ? text.slice(1) : `-${text}`];
  },
};
