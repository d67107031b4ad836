// The untouched run, read as the steps that led to its delivery.
import { isWrong, resembles, type Sighting, sightingsOf } from '../../ledger/pipeline/outcome.js';
import { callsOf } from '../../ledger/run/calls.js';
import type { Trace } from '../../ledger/types.js';
import type { Exchange, ModelReply } from '../../recorder/types.js';
import type { Json } from '../base/json.js';
import type { Context, Spec } from '../spec/types.js';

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
  /** The first good artifact to reach the sink. */
  sent: Sighting;
  context: Context;
  /** The verifier's first call on it. */
  verified: Sighting | undefined;
  /** Where each of the verifier's calls stands. */
  verifierCalls: number[];
  /** The last result of the source before those. */
  source: { value: Json; at: number } | undefined;
}

/** `undefined` if no good artifact arrived. */
export function readBasis(spec: Spec, trace: Trace): Basis | undefined {
  const { events } = trace;
  const sightings = sightingsOf(spec, trace);
  const sent = sightings.sent.find((call) => call.context && !isWrong(call));
  if (!sent?.context) return undefined;
  const before = sightings.verified.filter(({ at }) => at < sent.at);
  const verified =
    before.find(({ bytes }) => bytes === sent.bytes) ??
    before.findLast((call) => !isWrong(call) && resembles(call.bytes, sent.bytes)) ??
    before.at(-1);

  const places = new Map<unknown, number>(events.map((event, at) => [event, at]));
  const spans = sightings.verified.map(({ at, result }) => [at, places.get(result) ?? at] as const);
  const steps = callsOf(trace).flatMap(({ exchange, reply }): Step[] => {
    const [at, { response }] = [Number(places.get(exchange)), exchange];
    if (!response || reply.stop === 'failed' || reply.stop === 'cut_off') return [];
    const aside = exchange.resource !== undefined || spans.some(([start, end]) => start < at && at < end);
    return [{ exchange: { ...exchange, response }, reply, at, aside }];
  });

  const sources = new Set(
    events.flatMap((event) => (event.type === 'hook_call' && event.role === 'source' ? [event.id] : [])),
  );
  const results = events
    .slice(0, (verified ?? sent).at)
    .flatMap((event, at) =>
      event.type === 'hook_result' && sources.has(event.id) ? [{ value: event.value ?? null, at }] : [],
    );
  return {
    steps: steps.sort((a, b) => a.at - b.at),
    sent,
    context: sent.context,
    verified,
    verifierCalls: before.map(({ at }) => at),
    source: results.at(-1),
  };
}

/** The replies that the program asked for itself, between two places. */
export function stepsBetween({ steps }: Basis, start: number, end: number): Step[] {
  return steps.filter(({ at, aside }) => !aside && start < at && at < end);
}
