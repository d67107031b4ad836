import { modelAt } from '../../../recorder/open-model.js';
import { MustfailError } from '../../base/error.js';
import { checkOptionNames, checkUsage } from '../../base/usage.js';
import { createGate } from '../../gate/gate.js';
import type { Gate, GuardName } from '../../gate/types.js';
import { claimVerifier, decide } from './decide.js';
import { extract, unread } from './extract.js';
import { contextOf, isName, resolveReferences } from './references.js';
import { claimSpec } from './spec.js';
import type { CheckedClaim, Claim, ClaimContext, ClaimsOptions, ClaimsReport, Decision } from './types.js';

export const MAX_CLAIM_CHARS = 2000;

/** After so many claims in a row, the rest do not wait for an endpoint that is not there. */
const GIVE_UP_AFTER = 3;

const OPTIONS: (keyof ClaimsOptions)[] = [
  'claims',
  'references',
  'limits',
  'model',
  'maxTokens',
  'privateKey',
  'gate',
  'onClaim',
  'signal',
];

const GUARDS: GuardName[] = [
  'hash',
  'spec',
  'clause_control',
  'positive_control',
  'probe',
  'assertion_count',
  'witness',
];

/** These say nothing about the claim, only about the endpoint. */
const UNMEASURED: Decision['code'][] = ['unreachable', 'rate_limited', 'provider_error'];

/** A model extracts the figure of each sentence, code compares it with the references, and the gate issues a receipt. */
export async function checkClaims(options: ClaimsOptions): Promise<ClaimsReport> {
  checkOptions(options);
  const { privateKey, maxTokens, signal, onClaim } = options;
  const rows = resolveReferences(options.references, options.limits);
  const model = 'ask' in options.model ? options.model : modelAt(options.model);
  const gate = options.gate ?? createGate({ spec: claimSpec(), verifier: claimVerifier(), guards: GUARDS, privateKey });

  const claims: CheckedClaim[] = [];
  for (const [index, sentence] of options.claims.entries()) {
    const outage = outageOf(claims);
    const claim = outage ? unread(sentence, outage) : await extract(model, sentence, { maxTokens, signal });
    if (signal?.aborted) throw new MustfailError('interrupted', `Stopped after ${index} of the claims.`);
    const checked = await throughGate(gate, claim, contextOf(sentence, rows));
    claims.push(checked);
    await onClaim?.(checked, index);
  }
  return { result: overallResult(claims), claims };
}

function checkOptions(options: ClaimsOptions): void {
  checkOptionNames('checkClaims option', options, OPTIONS);
  const { claims, references, model } = options;
  checkUsage(Array.isArray(claims) && claims.length > 0, '"claims" must be a list of at least one sentence.');
  const bad = claims.findIndex((claim) => !isName(claim) || claim.length > MAX_CLAIM_CHARS);
  checkUsage(bad < 0, `claims[${bad}] must be a sentence of 1 to ${MAX_CLAIM_CHARS} characters.`);
  checkUsage(Array.isArray(references), '"references" must be a list of rows.');
  checkUsage(
    typeof model === 'object' && model !== null,
    'Claims are read by a real model. Give "model" as { name, baseUrl?, apiKey? }.',
  );
}

function outageOf(claims: readonly CheckedClaim[]): Claim['error'] | undefined {
  const last = claims.slice(-GIVE_UP_AFTER).filter(({ code }) => code === 'unreachable');
  return last.length === GIVE_UP_AFTER ? last.at(-1)?.artifact.error : undefined;
}

async function throughGate(gate: Gate, artifact: Claim, context: ClaimContext): Promise<CheckedClaim> {
  const receipt = await gate.verify(artifact, context);
  const outcome = await gate.deliver(artifact, context, receipt, () => {});
  const decision = decide(artifact, context, claimSpec().violations(artifact, context));
  const refused = decision.verdict === 'pass' && !outcome.delivered;
  return {
    claim: artifact.sentence,
    claimed: typeof artifact.claimed_value === 'number' ? artifact.claimed_value : null,
    ...decision,
    ...(refused && { verdict: 'review', code: 'gate_refused', reason: `Guard ${outcome.guard}: ${outcome.reason}` }),
    artifact,
    context,
    receipt,
  };
}

export function wentUnread({ code }: Decision): boolean {
  return UNMEASURED.includes(code);
}

function overallResult(claims: readonly CheckedClaim[]): ClaimsReport['result'] {
  const open = claims.filter(({ verdict }) => verdict !== 'pass');
  if (open.length === 0) return 'pass';
  return open.every(wentUnread) ? 'inconclusive' : 'fail';
}
