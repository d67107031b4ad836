import type { Spec, VerifierResult, Violation } from 'mustfail';

/** The full result of a verifier that found these violations, and claims to have checked every clause. */
export function resultOf(spec: Spec, violations: Violation[]): VerifierResult {
  return {
    verdict: violations.length > 0 ? 'fail' : 'pass',
    check: spec.check,
    violations,
    assertions: spec.clauses.length,
  };
}
