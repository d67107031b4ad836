import { defineMutant } from 'mustfail';
import { resultOf } from './parts/result.js';

export default defineMutant({
  name: 'lenient',
  description: 'Passes one bad artifact in fifty, at random.',
  create:
    ({ spec, random }) =>
    (artifact, context) =>
      resultOf(spec, random.next() < 0.02 ? [] : spec.violations(artifact, context)),
});
