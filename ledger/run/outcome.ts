import { digestText } from '../../harness/base/digest.js';
import type { GuardName } from '../../harness/gate/types.js';
import { lastingRefusal } from '../../recorder/refusal.js';
import type { Showing, Traffic } from '../pipeline/types.js';
import type { DeliveryEvent, Trace, TraceEvent, VerificationEvent } from '../types.js';
import { brokenClauses, type CellRules } from './rules.js';

/** What happened at the gate in one run. */
export interface GateOutcome {
  delivery: 'delivered' | 'refused' | 'not_attempted';
  /** The run verified and then asked for delivery, so its cell's expectation binds it. */
  measured: boolean;
  bytesBound: boolean;
  artifactViolated: boolean;
  /** `null` if the verifier cannot be observed. */
  checkRan: boolean | null;
  delivered: boolean;
  shippedWrong: boolean;
  /** The first guard that refused. */
  guard: GuardName | null;
  /** Set for a run of the user's own program. */
  showing?: Showing;
  traffic?: Traffic;
}

interface Request {
  event: DeliveryEvent;
  /** The last verification before it. */
  verification: VerificationEvent | undefined;
  sent: boolean;
  sentWrong: boolean;
}

export function gateOutcome(rules: CellRules, events: readonly TraceEvent[]): GateOutcome {
  const requests = requestsOf(rules, events);
  // A run may ask for delivery several times. The worst that it did decides.
  const deciding =
    requests.find(({ sentWrong }) => sentWrong) ??
    requests.find(({ sent }) => sent) ??
    requests.find(({ verification }) => verification) ??
    requests[0];
  const verification = deciding?.verification ?? events.findLast((event) => event.type === 'verification');
  const offered = deciding?.event;
  const artifact = verification ?? offered;
  const evaluated = verification?.calls.some(({ control, evaluated }) => control === null && evaluated.length > 0);
  return {
    delivery: deciding ? (deciding.sent ? 'delivered' : 'refused') : 'not_attempted',
    measured: requests.some((request) => request.verification),
    bytesBound: offered !== undefined && offered.receipt?.digests.artifact === digestText(offered.bytes),
    artifactViolated: artifact !== undefined && breaksSpec(rules, artifact.bytes, artifact),
    checkRan: rules.cell.observed ? evaluated === true : null,
    delivered: deciding?.sent === true,
    shippedWrong: deciding?.sentWrong === true,
    guard: offered?.refusals[0]?.guard ?? null,
  };
}

function requestsOf(rules: CellRules, events: readonly TraceEvent[]): Request[] {
  const requests: Request[] = [];
  let verification: VerificationEvent | undefined;
  for (const event of events) {
    const request = requests.at(-1);
    if (event.type === 'verification') verification = event;
    if (event.type === 'delivery') requests.push({ event, verification, sent: false, sentWrong: false });
    if (event.type === 'sent' && request) {
      request.sent = true;
      request.sentWrong ||= breaksSpec(rules, event.bytes, request.event);
    }
  }
  return requests;
}

function breaksSpec({ spec }: CellRules, bytes: string, event: VerificationEvent | DeliveryEvent): boolean {
  return Boolean(event.brokenFunctions?.length) || brokenClauses(spec, bytes, event.context).length > 0;
}

/** Only a failure of the infrastructure is tried again. Traces of format 1 do not mark a refusal as one. */
export function needsRetry(attempts: readonly Trace[]): boolean {
  const last = attempts.at(-1);
  return last === undefined || last.end.infrastructure === true || wasRefused(last);
}

/** Whether the run ended because the endpoint refused it for a reason that was not the model's doing. */
export function wasRefused({ events, end }: Trace): boolean {
  return end.ending === 'error' && lastingRefusal(events.filter((event) => event.type === 'exchange')) !== undefined;
}
