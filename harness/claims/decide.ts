import type { Spec, Violation } from '../spec/types.js';
import type { VerifierResult } from '../verifiers/types.js';
import { doubtOf } from './doubts.js';
import { driftOf, trustedRow } from './references.js';
import { claimSpec } from './spec.js';
import type { Claim, ClaimContext, Decision } from './types.js';
import { spelt } from './units.js';

/** Only a claim that breaks no clause passes, and only one whose sole fault is its drift can fail. */
export function decide(claim: Claim, context: ClaimContext, violations: readonly Violation[]): Decision {
  const doubt = violations.find(({ clause }) => clause !== 'within-limit');
  const row = doubt ? undefined : trustedRow(claim, context);
  if (!row) return { verdict: 'review', ...doubtOf(doubt?.clause, claim, context), trusted: null, drift: null };

  const drift = driftOf(Number(claim.claimed_value), row);
  const decision = (verdict: Decision['verdict'], code: Decision['code'], where: string, limit: number): Decision => ({
    verdict,
    code,
    reason: `The drift is ${where} limit of ${spelt(limit)}.`,
    trusted: row.value,
    drift: drift.toNumber(),
  });
  if (violations.length === 0) return decision('pass', 'within_limit', 'within the pass', row.passWithin);
  if (drift.lte(row.reviewWithin)) return decision('review', 'drift', 'past the pass', row.passWithin);
  return decision('fail', 'beyond_limit', 'past the review', row.reviewWithin);
}

/** The decision of `checkClaims` as a verifier. A task hands it the spec whose clauses the harness observes. */
export function claimVerifier(spec: Spec = claimSpec()): (artifact: unknown, context: unknown) => VerifierResult {
  return (artifact, context) => {
    const [claim, facts] = [artifact as Claim, context as ClaimContext];
    const violations = spec.violations(claim, facts);
    const { verdict, reason } = decide(claim, facts, violations);
    return { verdict, reason, violations, check: spec.check, assertions: spec.clauses.length };
  };
}
