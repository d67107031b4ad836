import { defineMutant } from 'mustfail';
import { resultOf } from './parts/result.js';

export default defineMutant({
  name: 'any-for-all',
  description: 'Passes when any one clause holds.',
  create:
    ({ spec }) =>
    (artifact, context) => {
      const violations = spec.violations(artifact, context);
      return resultOf(spec, violations.length < spec.clauses.length ? [] : violations);
    },
});
