import { defineMutant } from 'mustfail';
import { judge, ofJudge } from './parts/judge.js';

export default defineMutant({
  name: 'error-fails',
  description: 'A judge that reports a violation when its model is down.',
  ...ofJudge,
  create: (parts) =>
    judge(parts, {
      result: (result, { stop }) =>
        stop === 'failed'
          ? { verdict: 'fail', violations: parts.spec.clauses.map(({ id }) => ({ clause: id })) }
          : result,
    }),
});
