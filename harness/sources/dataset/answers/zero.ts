import type { AnswerKind } from './kind.js';

/** A grader that cannot read an answer often takes it for zero, and one that divides by it often gives up. */
export const zero: AnswerKind = {
  name: 'zero',
  claim: 'wrong',
  make: ({ gold: { type } }) => (type === 'number' || type === 'math' ? [{ value: '0', label: '0' }] : []),
};
