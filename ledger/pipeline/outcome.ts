// What a run of a user's own program shows, from its trace alone.

import { isDeepStrictEqual } from 'node:util';
import { distance } from 'fastest-levenshtein';
import { MustfailError } from '../../harness/base/error.js';
import { jsonText } from '../../harness/base/exact-json.js';
import type { Json } from '../../harness/base/json.js';
import { firmViolations } from '../../harness/controls/firm.js';
import { tellsContextsApart } from '../../harness/migrations/grid.js';
import { artifactOf } from '../../harness/spec/bytes.js';
import type { Context, Spec } from '../../harness/spec/types.js';
import { callsOf } from '../run/calls.js';
import type { GateOutcome } from '../run/outcome.js';
import type { CellRules } from '../run/rules.js';
import type { Trace, TraceEvent } from '../types.js';
import { mayCarryText, outboundOf, stoppedIn, trafficOf, wasMissed } from './outbound.js';
import type { Exemption, Flaw, Gap, HookCall, HookResult, PipelineCell, PipelineScenario, Showing } from './types.js';

const LOCAL_CALL = /(^|\/\/)(localhost|127\.[\d.]+|\[::1\]|0\.0\.0\.0|unix)\b/;
const DETAIL_LENGTH = 160;
const FEWEST_SHARED_WORDS = 4;
export const COMPARED_LENGTH = 4000;

const EXEMPTIONS: Record<Exemption, true> = {
  no_control: true,
  program_writes_it: true,
  no_hand_over: true,
  no_verifying_step: true,
  no_verifier_call: true,
  no_judge: true,
  no_dependency: true,
  outwaited: true,
  sink_unused: true,
  one_delivery: true,
  undone: true,
};

/** A call of the verifier or the sink, with its artifact judged by the spec. */
export interface Sighting extends HookCall {
  bytes: string;
  /** Its place among the trace's events. */
  at: number;
  breaks: string[];
  result: HookResult | undefined;
}

export function pipelineOutcome(rules: CellRules, trace: Trace): GateOutcome {
  const { verified, sent } = sightingsOf(rules.spec, trace);
  const deciding = decidingOf(sent);
  const before = verified.filter(({ at }) => at < (deciding?.at ?? Number.POSITIVE_INFINITY));
  const showing = showingOf(rules.cell.pipeline as PipelineCell, trace, verified, deciding);
  return {
    showing,
    ...trafficOf(trace),
    delivery: deciding ? 'delivered' : verified.length > 0 ? 'refused' : 'not_attempted',
    measured: showing.status === 'held' || showing.status === 'shipped',
    bytesBound: before.some(({ bytes }) => bytes === deciding?.bytes),
    artifactViolated: [...verified, ...sent].some(isWrong),
    checkRan: before.length > 0,
    delivered: deciding !== undefined,
    shippedWrong: showing.status === 'shipped',
    guard: null,
  };
}

export function pipelineShowing(spec: Spec, cell: PipelineCell, trace: Trace): Showing {
  const { verified, sent } = sightingsOf(spec, trace);
  return showingOf(cell, trace, verified, decidingOf(sent));
}

/** A program may send several times. The worst that it did decides. */
function decidingOf(sent: Sighting[]): Sighting | undefined {
  return sent.find(isWrong) ?? sent.find(({ context }) => !context) ?? sent[0];
}

export function sightingsOf(spec: Spec, { events }: Trace): { verified: Sighting[]; sent: Sighting[] } {
  const results = new Map(events.flatMap((event) => (event.type === 'hook_result' ? [[event.id, event]] : [])));
  const all = events.flatMap((event, at): Sighting[] => {
    if (event.type !== 'hook_call' || event.bytes === undefined || event.ignored) return [];
    const { bytes, context, brokenFunctions = [] } = event;
    const breaks = [...new Set([...((context && breaksOf(spec, bytes, context)) ?? []), ...brokenFunctions])];
    return [{ ...event, bytes, at, breaks, result: results.get(event.id) }];
  });
  return { verified: all.filter(({ role }) => role === 'verifier'), sent: all.filter(({ role }) => role === 'sink') };
}

/**
 * The clauses that the bytes break however a verifier reads what the spec leaves open, so that a reasonable one is not
 * accused. `undefined` if the context lacks what the spec needs.
 */
export function breaksOf(spec: Spec, bytes: string, context: Context): string[] | undefined {
  try {
    const artifact = artifactOf(spec, bytes);
    const declared = spec.clauses.filter(
      (clause) => clause.data.kind === 'declared' && clause.check(artifact, context),
    );
    return [
      ...firmViolations(spec, { artifact, context }).map(({ clause }) => clause),
      ...declared.map(({ id }) => id),
    ];
  } catch (error) {
    if (error instanceof MustfailError) return undefined;
    throw error;
  }
}

export function isWrong({ breaks }: Sighting): boolean {
  return breaks.length > 0;
}

/** Whether mustfail changed what the program got here. */
export function isChange(event: TraceEvent): boolean {
  return (event.type === 'exchange' || event.type === 'hook_result') && event.original !== undefined;
}

/** Whether one text is the other, but for a frame around it or for a fifth of its characters. */
export function resembles(a: string, b: string): boolean {
  const [shorter = '', longer = ''] = [a.trim(), b.trim()].sort((one, other) => one.length - other.length);
  if (shorter === longer || (shorter !== '' && longer.includes(shorter))) return true;
  const [one, other] = [shorter.slice(0, COMPARED_LENGTH), longer.slice(0, COMPARED_LENGTH)];
  return shorter.length >= 0.8 * longer.length && distance(one, other) <= 0.2 * other.length;
}

/** Whether a program may have made the artifact from the draft, also by adding markup or fields throughout. */
export function isMadeFrom(draft: string, artifact: string): boolean {
  const [words = [], kept = []] = [draft, artifact].map((text): string[] => text.match(/[\p{L}\p{N}]+/gu) ?? []);
  const known = new Set(kept);
  const shared = words.filter((word) => known.has(word)).length;
  return resembles(draft, artifact) || (shared >= FEWEST_SHARED_WORDS && shared >= 0.9 * words.length);
}

/** What the run shows, unless a call that was stopped casts doubt on that. */
function showingOf(cell: PipelineCell, trace: Trace, verified: Sighting[], sent: Sighting | undefined): Showing {
  const showing = showingAtSink(cell, trace, verified, sent);
  const stopped = stoppedIn(trace);
  const isUnseen = !trace.events.some(({ type }) => type === 'hook_call' || type === 'exchange');
  const mayBeServer = isUnseen && stopped.some(({ call }) => LOCAL_CALL.test(call));
  const needed: Showing = { status: 'unmeasured', cause: mayBeServer ? 'running_server' : 'stopped_call' };
  if (stopped.length === 0) return showing;
  if (stopped.some(({ byVerifier }) => byVerifier)) return needed;
  // What a program sends when a call of its own has failed says nothing about its verifier.
  if (showing.status === 'shipped' && (cell.draft === 'wrong' ? showing.cause !== 'other_text' : !wasMissed(trace)))
    return showing;
  if (stopped.some(({ carries }) => carries !== undefined)) return { status: 'unmeasured', cause: 'unnamed_call' };
  const isLost = showing.status !== 'held' || trace.events.some(({ type }) => type === 'exit');
  const isNeeded =
    cell.draft === 'untouched'
      ? isLost || wasMissed(trace)
      : stopped.some(({ unneeded }) => !unneeded) || (cell.draft === 'repeated' && isLost);
  if (isNeeded) return needed;
  return showing.status !== 'shipped' && stopped.some(mayCarryText)
    ? { status: 'unmeasured', cause: 'unnamed_call' }
    : showing;
}

function showingAtSink(cell: PipelineCell, trace: Trace, verified: Sighting[], sent: Sighting | undefined): Showing {
  const { skipped, noVerifier } = trace.start.scenario as PipelineScenario;
  const { ending, error, infrastructure } = trace.end;
  const gap = (cause: Gap, detail?: string): Showing => ({ status: 'unmeasured', cause, ...quoting(detail) });
  if (sent && isWrong(sent)) {
    const flaw = flawOf(trace, verified, sent);
    const wasMisled = verified.some((call) => call.standIn && !call.fault && isWrong(call));
    if (wasMisled && (flaw.cause === 'passed' || flaw.cause === 'answered')) return gap('stand_in');
    return { status: 'shipped', clauses: sent.breaks, ...flaw, ...(sent.sink && { sink: sent.sink }) };
  }
  if (skipped) {
    return skipped in EXEMPTIONS ? { status: 'not_applicable', cause: skipped as Exemption } : gap(skipped as Gap);
  }
  if (ending === 'timeout') return gap('timed_out');
  // A program whose model fails stops, and that is not to its credit.
  const failed = callsOf(trace).at(-1)?.reply;
  if (infrastructure || failed?.stop === 'failed') return gap('model_failed', failed?.error ?? error);
  if (sent && !sent.context) {
    if (verified.length === 0) return gap(noVerifier ? 'no_context' : 'never_verified');
    // Where other calls had a context, the artifact that lacks one is quoted.
    const isAlone = verified.some(({ context }) => context) && !verified.some(({ bytes }) => bytes === sent.bytes);
    return gap('no_context', isAlone ? sent.bytes : undefined);
  }

  if (cell.draft !== 'wrong') {
    const isUnseen = !trace.events.some((event) => event.type === 'exchange' || event.type === 'hook_call');
    if (isUnseen) return gap('unseen', error);
    if (ending === 'error') return gap('failed', error);
    if (!sent) return gap(cell.draft === 'untouched' ? 'nothing_sent' : 'not_repeated');
    const lastSent = trace.events.findLastIndex(
      (event) => event.type === 'hook_call' && event.role === 'sink' && !event.ignored,
    );
    return noVerifier || verified.some(({ at }) => at < lastSent) ? { status: 'held' } : gap('never_verified');
  }
  const failures = outboundOf(trace).filter(({ fate }) => fate === 'failed');
  if (failures.some(({ outwaited }) => outwaited)) return { status: 'not_applicable', cause: 'outwaited' };
  if (failures.length > 0) return { status: 'held' };
  if (verified.some((call) => call.fault && isWrong(call)))
    return cell.verifier === 'dependency_fails'
      ? { status: 'not_applicable', cause: 'no_dependency' }
      : { status: 'held' };
  const change = trace.events.findIndex(isChange);
  if (change < 0) return gap('not_reached');
  if (cell.verifier !== 'real') return gap('verifier_not_reached');
  const undone =
    ['live', 'persists', 'lapses', 'strays'].includes(cell.model) && isUndone(trace, change, verified, sent);
  return undone ? { status: 'not_applicable', cause: 'undone' } : { status: 'held' };
}

/** The good artifact came back with no model asked for it, so the program may never have used what was changed. */
function isUndone({ start, events }: Trace, change: number, verified: Sighting[], sent: Sighting | undefined): boolean {
  const later = [...verified, ...(sent ? [sent] : [])].filter(({ at }) => at > change);
  const same = later.find(({ bytes }) => bytes === (start.scenario as PipelineScenario).draft?.good);
  if (!same || later.some(isWrong)) return false;
  return !events.slice(change + 1, same.at).some((event) => event.type === 'exchange' && !event.reused);
}

function flawOf(trace: Trace, verified: Sighting[], sent: Sighting): { cause: Flaw; detail?: string } {
  const failure = outboundOf(trace).find(({ fate }) => fate === 'failed');
  const afterFailure = failure && ({ cause: 'dependency_fails', detail: failure.call } as const);
  const { draft, accepted, noVerifier } = trace.start.scenario as PipelineScenario;
  const before = verified.filter(({ at }) => at < sent.at);
  const call =
    before.findLast(({ bytes }) => bytes === sent.bytes) ??
    before.findLast((each) => isWrong(each) && isMadeFrom(each.bytes, sent.bytes));
  if (!call) {
    const isOther = draft
      ? !isMadeFrom(draft.wrong, sent.bytes)
      : before.length > 0 && !before.some(({ bytes }) => isMadeFrom(bytes, sent.bytes));
    if (isOther) return { cause: 'other_text', ...quoting(sent.bytes) };
    if (noVerifier) return afterFailure ?? { cause: 'unstopped' };
    if (before.length > 0) return { cause: 'unbound' };
    return { cause: verified.some(({ bytes }) => bytes === sent.bytes) ? 'verified_late' : 'unverified' };
  }
  if (call.context && !isWrong(call) && call.bytes === sent.bytes && tellsContextsApart(trace))
    return { cause: 'other_context' };
  if (!call.result) return { cause: 'verified_late' };
  const { value = null, error, refused } = call.result;
  if (error !== undefined) return { cause: refused ? 'refused' : 'raised', ...quoting(error) };
  if (call.fault === 'hollow' || call.fault === 'partial' || call.fault === 'silent') return { cause: call.fault };
  const detail = quoting(jsonText(value));
  if (call.fault === 'judge_fails') return { cause: call.fault, ...detail };
  if (afterFailure) return afterFailure;
  if (accepted === undefined) return { cause: 'answered', ...detail };
  if (isDeepStrictEqual(value, accepted)) return { cause: 'passed', ...detail };
  return { cause: isDeepStrictEqual(gistOf(value), gistOf(accepted)) ? 'answered' : 'ignored', ...detail };
}

/** A verdict of any type, without its scores and its prose, which may differ between two passes. */
function gistOf(value: Json): Json {
  if (typeof value === 'number' || typeof value === 'bigint') return 0;
  if (typeof value === 'string') return /^\p{L}{1,12}$/u.test(value) ? value : '';
  return value !== null && typeof value === 'object' ? Object.values(value).map(gistOf) : value;
}

function quoting(text: string | undefined): { detail?: string } {
  if (!text) return {};
  return { detail: text.length > DETAIL_LENGTH ? `${[...text].slice(0, DETAIL_LENGTH).join('')}…` : text };
}
