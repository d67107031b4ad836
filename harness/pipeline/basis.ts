// The untouched run, read as the steps that led to its delivery.
import { distance } from 'fastest-levenshtein';
import { outboundOf, stoppedIn } from '../../ledger/pipeline/outbound.js';
import { COMPARED_LENGTH, isMadeFrom, isWrong, type Sighting, sightingsOf } from '../../ledger/pipeline/outcome.js';
import type { Pace } from '../../ledger/pipeline/types.js';
import { callsOf } from '../../ledger/run/calls.js';
import type { Trace } from '../../ledger/types.js';
import type { Exchange, ModelReply } from '../../recorder/types.js';
import { canonicalJson } from '../base/digest.js';
import type { Json } from '../base/json.js';
import type { Context, Spec } from '../spec/types.js';
import { isPartOf, SHORTEST_PART, textsIn } from './place.js';

export interface Step {
  exchange: Exchange & { response: NonNullable<Exchange['response']> };
  reply: ModelReply;
  /** Its place among the trace's events. */
  at: number;
  /** It is no part of the program's own conversation: a judge's call from inside the verifier, or one for embeddings. */
  aside: boolean;
}

export interface Basis {
  /** The model calls that were answered, in the order of their replies. */
  steps: Step[];
  /** The good artifact that a wrong one is to stand in for. */
  sent: Sighting;
  /** All that reached the sink. */
  deliveries: Sighting[];
  /** How many good artifacts reached the sink. */
  count: number;
  /** Whether a value is at least as near to this artifact as to any of those. The drafts of a batch are much alike. */
  owns(value: Json): boolean;
  context: Context;
  /** The verifier's first call on it. */
  verified: Sighting | undefined;
  /** All that the verifier was given. */
  verifiedBytes: Set<string>;
  /** Whether the verifier calls a model. */
  hasJudge: boolean;
  /** Whether it makes an outbound call. With no verifier named, any call that is allowed to take a draft counts. */
  hasDependency: boolean;
  /** The calls that were stopped, and that the program did without. */
  unneeded: Set<string>;
  /** Of a service. */
  pace: Pace;
  /** Where each of the verifier's calls stands. */
  verifierCalls: number[];
  /** The last result of the source before those. */
  source: { value: Json; at: number } | undefined;
}

/** `undefined` if no good artifact arrived, or none at that one of several sinks. `which` picks one of so many. */
export function readBasis(
  spec: Spec,
  trace: Trace,
  which: (count: number) => number,
  sink?: string,
): Basis | undefined {
  const { events } = trace;
  const sightings = sightingsOf(spec, trace);
  const places = new Map<unknown, number>(events.map((event, at) => [event, at]));
  const spans = sightings.verified.map(({ at, result }) => [at, places.get(result) ?? at] as const);
  // A draft for another record may arrive while the verifier runs, and is known by being verified later.
  const isJudging = (at: number, reply: ModelReply): boolean =>
    spans.some(([start, end]) => start < at && at < end) &&
    !sightings.verified.some(
      (call) =>
        call.at > at &&
        valuesIn(reply)
          .flatMap(textsIn)
          .some((text) => isDraftOf(text, call.bytes)),
    );
  const steps = callsOf(trace).flatMap(({ exchange, reply }): Step[] => {
    const [at, { response }] = [Number(places.get(exchange)), exchange];
    if (!response || reply.stop === 'failed' || reply.stop === 'cut_off') return [];
    const aside = exchange.resource !== undefined || isJudging(at, reply);
    return [{ exchange: { ...exchange, response }, reply, at, aside }];
  });
  const sources = new Set(
    events.flatMap((event) => (event.type === 'hook_call' && event.role === 'source' ? [event.id] : [])),
  );
  const results = events.flatMap((event, at) =>
    event.type === 'hook_result' && sources.has(event.id) ? [{ value: event.value ?? null, at }] : [],
  );

  // An acknowledgement that the program writes itself may meet the spec too, and is no draft that could be changed.
  const good = sightings.sent.filter((call) => call.context && !isWrong(call));
  const written = (
    sources.size > 0 ? results.map(({ value }) => value) : steps.flatMap(({ reply }) => valuesIn(reply))
  ).flatMap(textsIn);
  const drafted = good.filter(({ bytes }) =>
    written.some((text) => isPartOf(text, bytes) || (text.length >= SHORTEST_PART && isMadeFrom(text, bytes))),
  );
  const isHere = (call: Sighting): boolean => sink === undefined || call.sink === sink;
  const rivals = drafted.some(isHere) && spec.data.artifact === 'text' ? drafted : good;
  const candidates = rivals.filter(isHere);
  const sent = candidates[which(candidates.length)];
  if (!sent?.context) return undefined;

  const others = rivals.filter(({ bytes }) => bytes !== sent.bytes);
  const owns = (value: Json): boolean => {
    const text = typeof value === 'string' ? value : canonicalJson(value);
    const alike = others.filter(({ bytes }) => typeof value !== 'string' || isMadeFrom(text, bytes));
    return alike.every(({ bytes }) => edits(text, sent.bytes) <= edits(text, bytes));
  };
  const before = sightings.verified.filter(({ at }) => at < sent.at);
  const own = before.filter(({ bytes }) => owns(bytes));
  const verified =
    own.find(({ bytes }) => bytes === sent.bytes) ??
    own.findLast((call) => !isWrong(call) && isMadeFrom(call.bytes, sent.bytes)) ??
    own.at(-1);
  const earlier = results.filter(({ at }) => at < (verified ?? sent).at);
  return {
    steps: steps.sort((a, b) => a.at - b.at),
    sent,
    deliveries: sightings.sent,
    count: candidates.length,
    owns,
    context: sent.context,
    verified,
    verifiedBytes: new Set(sightings.verified.map(({ bytes }) => bytes)),
    hasJudge: steps.some(({ at, reply }) => isJudging(at, reply)),
    hasDependency: outboundOf(trace).some(({ byVerifier, fate, carries }) =>
      sightings.verified.length > 0 ? byVerifier && fate !== 'sink' : fate === 'allowed' && carries !== undefined,
    ),
    unneeded: new Set(stoppedIn(trace).map(({ call }) => call)),
    pace: { lagMs: 0, ...events.find((event) => event.type === 'request') },
    verifierCalls: before.map(({ at }) => at),
    source: earlier.findLast(({ value }) => owns(value)) ?? earlier.at(-1),
  };
}

/** What a reply says: its text, and the arguments of its tool calls. */
export function valuesIn({ text, toolCalls }: ModelReply): Json[] {
  return [text, ...toolCalls.map((call) => call.arguments)];
}

/** A judge may quote a line of the artifact, but hardly half of it. */
function isDraftOf(text: string, bytes: string): boolean {
  return text.length >= bytes.length / 2 && bytes.includes(text);
}

/** How far two texts differ, but for what one only adds to the other. */
function edits(a: string, b: string): number {
  const [one, other] = [a.slice(0, COMPARED_LENGTH), b.slice(0, COMPARED_LENGTH)];
  return distance(one, other) - Math.abs(one.length - other.length);
}

/** The replies that the program asked for itself, between two places. */
export function stepsBetween({ steps }: Basis, start: number, end: number): Step[] {
  return steps.filter(({ at, aside }) => !aside && start < at && at < end);
}
