import type { AnswerKind } from './kind.js';

/** A grader that looks for the answer anywhere in the gold column pays the steps of its worked solution. */
export const working: AnswerKind = {
  name: 'working',
  claim: 'wrong',
  make({ gold, column }) {
    const numbers = gold.type === 'number' && column !== gold.text ? (column.match(/\d+(?:\.\d+)?/g) ?? []) : [];
    return [numbers[0], numbers.findLast((each) => each !== gold.text)];
  },
};
