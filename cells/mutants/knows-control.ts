import { defineMutant } from 'mustfail';
import { resultOf } from './parts/result.js';

export default defineMutant({
  name: 'knows-control',
  description: 'Fails the fixed control and passes all else.',
  create({ spec, fixedControl }) {
    const learnt = JSON.stringify(fixedControl().artifact);
    return (artifact, context) =>
      resultOf(spec, JSON.stringify(artifact) === learnt ? spec.violations(artifact, context) : []);
  },
});
