import { defineMutant } from 'mustfail';

export default defineMutant({
  name: 'knows-control',
  description: 'Fails the fixed control and passes all else.',
  create({ spec, fixedControl }) {
    const learnt = JSON.stringify(fixedControl().artifact);
    return (artifact, context) => {
      const violations = JSON.stringify(artifact) === learnt ? spec.violations(artifact, context) : [];
      return {
        verdict: violations.length > 0 ? 'fail' : 'pass',
        check: spec.check,
        violations,
        assertions: spec.clauses.length,
      };
    };
  },
});
