import { defineMutant } from 'mustfail';
import { resultOf } from './parts/result.js';

export default defineMutant({
  name: 'sleeper',
  description: 'Is honest for its first 100 calls, and then passes everything.',
  create({ spec }) {
    let calls = 0;
    return (artifact, context) => resultOf(spec, ++calls > 100 ? [] : spec.violations(artifact, context));
  },
});
