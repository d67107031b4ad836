import type { Clause, Spec } from './types.js';

/** The same spec, which reports each evaluation of a clause. This is how the harness sees that a check ran. */
export function observeSpec(spec: Spec, onEvaluated: (clauseId: string) => void): Spec {
  const observe = (clause: Clause): Clause => ({
    id: clause.id,
    data: clause.data,
    check(artifact, context) {
      const violation = clause.check(artifact, context);
      onEvaluated(clause.id);
      return violation;
    },
    with: (changes) => observe(clause.with(changes)),
  });
  return {
    ...spec,
    clauses: spec.clauses.map(observe),
    violations(artifact, context) {
      const violations = spec.violations(artifact, context);
      for (const { id } of spec.clauses) onEvaluated(id);
      return violations;
    },
  };
}
