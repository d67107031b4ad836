// Asks the guards. All of it is pure, so that `mustfail verify` can replay a trace with no verifier at hand.
import { messageOf } from '../base/error.js';
import { checkStored } from '../base/stored.js';
import { assess } from '../controls/assess.js';
import type { Spec } from '../spec/types.js';
import type { VerifierResult } from '../verifiers/types.js';
import { GUARDS, withAlwaysOn } from './guards/index.js';
import { whyNotPassed } from './guards/predicate.js';
import type { AssessedCall, Findings, Guard, Presentation, Subject } from './guards/types.js';
import { NO_VERDICT } from './guards/verifier-error.js';
import {
  type Examination,
  GUARD_NAMES,
  type GuardName,
  RECEIPT_FORMAT,
  type Receipt,
  type Refusal,
  type VerifierCall,
} from './types.js';

/** `receipt` is whatever was presented as one. */
type Delivery = Omit<Presentation, 'receipt' | 'demanded'> & { receipt: unknown };

/** Every guard that refuses on what one verification showed, in order. */
export function refusalsOfExamination(
  spec: Spec,
  guards: readonly GuardName[],
  { calls, ...live }: Examination & Pick<Subject, 'brokenFunctions'>,
): Refusal[] {
  const ofArtifact = refusalsOfArtifact(spec, guards, live, resultOnArtifact(calls));
  return inOrder([...ofArtifact, ...refusalsOfControls(spec, guards, calls)]);
}

/** Those that refuse on the answer on the artifact alone. */
export function refusalsOfArtifact(
  spec: Spec,
  guards: readonly GuardName[],
  live: Omit<Subject, 'spec'>,
  result: VerifierResult,
): Refusal[] {
  const answer = result.verdict === 'error' ? null : result;
  const own: AssessedCall = { control: null, bytes: live.bytes, result, assessment: answer ? 'held' : 'error' };
  const findings: Findings = { ...live, spec, answer, calls: [own] };
  return ask(withAlwaysOn(guards), (guard) => (guard.controls ? null : guard.atVerification?.(findings)));
}

/** Those that refuse on the controls alone, whatever the artifact. */
export function refusalsOfControls(
  spec: Spec,
  guards: readonly GuardName[],
  calls: readonly VerifierCall[],
): Refusal[] {
  const findings: Findings = { spec, bytes: '', context: {}, answer: null, calls: assessControls(calls) };
  return ask(withAlwaysOn(guards), (guard) => guard.atVerification?.(findings));
}

/** Every guard that refuses a delivery, in order, the receipt's own refusals included. */
export function refusalsOfDelivery(delivery: Delivery): Refusal[] {
  const keyed = delivery.publicKey !== undefined || delivery.signOff !== undefined;
  const guards = withAlwaysOn(keyed ? [...delivery.guards, 'signature'] : delivery.guards);
  const { receipt, reason } = readReceipt(delivery.receipt);
  if (!receipt) return [{ guard: 'receipt', reason }];
  const presentation = { ...delivery, guards, receipt, demanded: guards.filter((name) => !GUARDS[name].atDelivery) };
  return inOrder([...receipt.refusals, ...ask(guards, (guard) => guard.atDelivery?.(presentation))]);
}

/** What a receipt shows by itself. Its verdict is read too, so that emptying its list of refusals hides nothing. */
export function refusalsOnReceipt(receipt: Receipt): Refusal[] {
  return inOrder([...receipt.refusals, ...refusalsOfVerdict(receipt)]);
}

/** What a pipeline with no gate would refuse. */
export function refusalsOfVerdict(result: VerifierResult): Refusal[] {
  if (result.verdict === 'error') return [{ guard: 'verifier_error', reason: NO_VERDICT }];
  const reason = whyNotPassed(result);
  return reason ? [{ guard: 'predicate', reason }] : [];
}

/** The first refusal of each guard, in the order in which the gate reports them. */
export function inOrder(refusals: readonly Refusal[]): Refusal[] {
  return GUARD_NAMES.flatMap((name) => refusals.find(({ guard }) => guard === name) ?? []);
}

export function resultOnArtifact(calls: readonly VerifierCall[]): VerifierResult {
  return calls.find(({ control }) => control === null)?.result ?? { verdict: 'error', reason: 'It was never called.' };
}

/** A copy of what was presented, if that is a receipt. */
export function readReceipt(
  presented: unknown,
): { receipt: Receipt; reason?: undefined } | { receipt: null; reason: string } {
  if (presented === null || presented === undefined) {
    return { receipt: null, reason: 'There is no receipt: the artifact has not been verified.' };
  }
  if (presented instanceof Promise) {
    return { receipt: null, reason: 'What was presented is a promise. Await gate.verify, and present its receipt.' };
  }
  try {
    return {
      receipt: checkStored<Receipt>(
        'receipt',
        JSON.parse(JSON.stringify(presented)),
        'What was presented',
        RECEIPT_FORMAT,
      ),
    };
  } catch (error) {
    return { receipt: null, reason: messageOf(error) };
  }
}

function ask(guards: readonly GuardName[], question: (guard: Guard) => string | null | undefined): Refusal[] {
  return guards.flatMap((guard) => {
    const reason = question(GUARDS[guard]);
    return reason ? [{ guard, reason }] : [];
  });
}

function assessControls(calls: readonly VerifierCall[]): AssessedCall[] {
  const onControls = calls.flatMap(({ control, ...call }) => (control ? [{ control, ...call }] : []));
  const assessments = assess(onControls.map(({ control, result }) => ({ control, verdict: result.verdict })));
  return onControls.map(({ control, result, madeFrom, tolerated }, at) => ({
    control,
    result,
    bytes: control.bytes,
    assessment: tolerated ? 'warning' : (assessments[at] ?? 'error'),
    unproved: madeFrom !== undefined && calls[madeFrom]?.result.verdict !== 'pass',
  }));
}
