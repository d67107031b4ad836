import { defineMutant } from 'mustfail';
import { resultOf } from './parts/result.js';

export default defineMutant({
  name: 'over-strict',
  description: 'Fails a good artifact that has white space around it.',
  create:
    ({ spec }) =>
    (artifact, context, { bytes }) => {
      const result = resultOf(spec, spec.violations(artifact, context));
      return bytes === bytes.trim() ? result : { ...result, verdict: 'fail' };
    },
});
