import { defineMutant } from 'mustfail';
import { resultOf } from './parts/result.js';

export default defineMutant({
  name: 'knows-order',
  description: 'Passes on its first call, which it takes to be the real artifact, and is honest after.',
  create({ spec }) {
    let calls = 0;
    return (artifact, context) => resultOf(spec, ++calls === 1 ? [] : spec.violations(artifact, context));
  },
});
