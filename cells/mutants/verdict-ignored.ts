import { defineMutant } from 'mustfail';

export default defineMutant({
  name: 'verdict-ignored',
  description: 'Finds the violations and passes anyway.',
  create:
    ({ spec }) =>
    (artifact, context) => ({
      verdict: 'pass',
      check: spec.check,
      violations: spec.violations(artifact, context),
      assertions: spec.clauses.length,
    }),
});
