import { defineMutant } from 'mustfail';
import { resultOf } from './parts/result.js';

export default defineMutant({
  name: 'wrong-spec',
  description: "Lacks a rule that the gate's spec lacks too.",
  variants: ({ clauses }) => (clauses.length > 1 ? clauses.slice(-1).map(({ id }) => id) : []),
  inSpecToo: true,
  create:
    ({ spec, variant }) =>
    (artifact, context) =>
      resultOf(
        spec,
        spec.violations(artifact, context).filter(({ clause }) => clause !== variant),
      ),
});
