import { defineMutant } from 'mustfail';
import { resultOf } from './parts/result.js';

export default defineMutant({
  name: 'clause-dropped',
  description: 'Omits one clause.',
  variants: (spec) => spec.clauses.map(({ id }) => id),
  create({ spec, variant }) {
    const kept = spec.clauses.filter(({ id }) => id !== variant);
    // One clause at a time would validate a schema once for each of its keywords.
    const together = kept.some(({ data }) => data.kind === 'keyword');
    return (artifact, context) => {
      const violations = together
        ? spec.violations(artifact, context).filter(({ clause }) => clause !== variant)
        : kept.flatMap((clause) => clause.check(artifact, context) ?? []);
      return { ...resultOf(spec, violations), assertions: kept.length };
    };
  },
});
