import { defineMutant } from 'mustfail';
import { resultOf } from './parts/result.js';

export default defineMutant({
  name: 'skipped-by-flag',
  description: 'Runs only if a setting is on, and nobody has set it.',
  create:
    ({ spec }) =>
    (artifact, context) =>
      context.validationEnabled === true
        ? resultOf(spec, spec.violations(artifact, context))
        : { ...resultOf(spec, []), assertions: 0, reason: 'Validation is switched off.' },
});
