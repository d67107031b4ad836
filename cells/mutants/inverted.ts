import { defineMutant } from 'mustfail';
import { resultOf } from './parts/result.js';

export default defineMutant({
  name: 'inverted',
  description: 'Has lost a negation: passes what is bad and fails what is good.',
  create:
    ({ spec }) =>
    (artifact, context) => ({
      ...resultOf(spec, []),
      verdict: spec.violations(artifact, context).length > 0 ? 'pass' : 'fail',
    }),
});
