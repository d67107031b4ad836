import type { Artifact, Context, Spec } from '../spec/types.js';
import type { VerifierResult } from './types.js';

/** The spec as its own verifier, for a predicate that fits in one. */
export function specVerifier(spec: Spec): (artifact: unknown, context: unknown) => VerifierResult {
  const declared = spec.data.clauses.filter(({ kind }) => kind === 'declared').map(({ id }) => `"${id}"`);
  return (artifact: unknown, context: unknown): VerifierResult => {
    const violations = spec.violations(artifact as Artifact, context as Context);
    const claims = { violations, check: spec.check, assertions: spec.clauses.length - declared.length };
    if (violations.length > 0) return { verdict: 'fail', ...claims };
    if (declared.length === 0) return { verdict: 'pass', ...claims };
    // To pass here would be to vouch for a rule that nothing has evaluated.
    return { verdict: 'review', ...claims, reason: `Code cannot evaluate ${declared.join(', ')}.` };
  };
}
