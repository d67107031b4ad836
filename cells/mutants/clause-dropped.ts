import { defineMutant } from 'mustfail';

export default defineMutant({
  name: 'clause-dropped',
  description: 'Omits one clause.',
  variants: (spec) => spec.clauses.map(({ id }) => id),
  create:
    ({ spec, variant }) =>
    (artifact, context) => {
      const kept = spec.clauses.filter(({ id }) => id !== variant);
      const violations = kept.flatMap((clause) => clause.check(artifact, context) ?? []);
      return {
        verdict: violations.length > 0 ? 'fail' : 'pass',
        check: spec.check,
        violations,
        assertions: kept.length,
      };
    },
});
