import { isObject } from '../../base/json.js';
import type { Spec, Violation } from '../../spec/types.js';
import type { VerifierResult } from '../../verifiers/types.js';
import { wholeAmount } from './amounts.js';
import { doubtOfAssertion } from './assertion.js';
import { driftOf, NAMES, rowsFor, trustedRow } from './references.js';
import { ambiguousFigure } from './sentence.js';
import { claimSpec } from './spec.js';
import type { Claim, ClaimContext, Decision } from './types.js';
import { spelt } from './units.js';

/** Only an assertion that breaks no clause passes, and only one whose sole fault is its drift can fail. */
export function decide(claim: Claim, context: ClaimContext, violations: readonly Violation[]): Decision {
  const doubt = violations.find(({ clause }) => clause !== 'within-limit');
  const row = doubt ? undefined : trustedRow(claim, context);
  if (!row) return { verdict: 'review', ...doubtOf(doubt?.clause, claim, context), trusted: null, drift: null };
  const unasserted = doubtOfAssertion(claim, context);
  if (unasserted) return { verdict: 'review', code: 'not_asserted', reason: unasserted, trusted: null, drift: null };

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

type Doubt = Pick<Decision, 'code' | 'reason'>;

const MAX_LISTED = 5;

const quoted = (value: unknown): string => JSON.stringify(value);
const listed = (items: string[]): string => [...new Set(items)].slice(0, MAX_LISTED).join(', ');

/** Why a claim that breaks this clause needs a person. A control may be of any shape, so little is taken for granted. */
function doubtOf(clause: string | undefined, claim: Claim, context: ClaimContext): Doubt {
  if (!isObject(claim) || typeof claim.sentence !== 'string') return missing('sentence');
  const absent = NAMES.find((name) => clause === `has-${name}`);
  if (absent) return missing(absent);
  switch (clause) {
    case 'extracted':
      return typeof claim.error?.reason === 'string' ? claim.error : missing('error');
    case '#/type':
      return notANumber(claim.claimed_value);
    case 'value-in-sentence':
      return notStated(claim);
    case 'entity-in-sentence':
      return notNamed('entity', claim);
    case 'period-in-sentence':
      return notNamed('period', claim);
    case 'references-agree':
      return conflict(claim, context);
    default:
      return noReference(claim, context);
  }
}

function missing(field: string): Doubt {
  return { code: 'missing_field', reason: `The field "${field}" is missing from the extraction.` };
}

function ambiguous(written: string): Doubt {
  return { code: 'ambiguous_number', reason: `The number ${quoted(written)} is ambiguous. Write it in plain digits.` };
}

function notANumber(value: Claim['claimed_value'] | undefined): Doubt {
  if (value === null || value === undefined) return missing('claimed_value');
  if (wholeAmount(String(value))) return ambiguous(String(value));
  return { code: 'not_a_number', reason: `The extracted value ${quoted(value)} is not a number.` };
}

function notStated(claim: Claim): Doubt {
  const written = ambiguousFigure(claim);
  if (written !== undefined) return ambiguous(written);
  const extracted = `${spelt(Number(claim.claimed_value))} ${claim.unit}`;
  return { code: 'value_not_in_sentence', reason: `The model extracted ${extracted}, which is not in the sentence.` };
}

function notNamed(name: 'entity' | 'period', claim: Claim): Doubt {
  const reason = `The model extracted the ${name} ${quoted(claim[name])}, which is not the one in the sentence.`;
  return { code: `${name}_not_in_sentence`, reason };
}

function conflict(claim: Claim, context: ClaimContext): Doubt {
  const values = rowsFor(claim, context).map(({ value }) => String(value));
  const how = new Set(values).size > 1 ? `values (${listed(values)})` : 'limits';
  return { code: 'conflicting_references', reason: `The matching references have conflicting ${how}.` };
}

function noReference(claim: Claim, { references }: ClaimContext): Doubt {
  const sought = NAMES.map((name) => `${name} ${quoted(claim[name])}`).join(', ');
  const known = listed(references.map(({ metric, unit }) => `${quoted(metric)} in ${unit}`));
  return { code: 'no_reference', reason: `No reference has ${sought}.${known && ` The nearest are ${known}.`}` };
}
