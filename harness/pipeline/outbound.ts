// Decides what becomes of each call that leaves the program in one run, and writes it to the trace.
import type { Fate, OutboundCall, PipelineCell } from '../../ledger/pipeline/types.js';
import { apiPaths, POSTED_RESOURCES } from '../../recorder/call.js';
import { type Channel, type Endpoint, WIRES } from '../../recorder/types.js';
import { isObject } from '../base/json.js';
import { excerpt, wellFormed } from '../base/printable.js';
import type { Field } from '../spec/definition/field.js';
import { routeOf } from './boundary/http.js';
import {
  type CallPattern,
  isAddress,
  isLoopback,
  matches,
  matchesAddress,
  patternOf,
  readCallPattern,
} from './boundary/patterns.js';
import type { Address, Decision, Outgoing, Policy } from './boundary/types.js';
import { type Reply, readReply, type Sink } from './hooks.js';
import type { Watch } from './watch.js';

const QUOTED_LENGTH = 200;
const HOSTED = ['https://api.openai.com', 'https://api.anthropic.com'];
const STOP: Decision = { action: 'stop' };

/** An entry under `outbound`. One with no `stub` allows its calls. */
export interface Rule {
  pattern: CallPattern;
  stub?: Reply;
}

export function readRule(field: Field): Rule {
  const what = 'an object such as { allow: "POST */policy" } or { stub: "POST */refunds", returns: { id: r1 } }';
  const keys = field.keys(what, ['allow', 'stub', 'returns', 'status']);
  if (keys.includes('allow') ? keys.length > 1 : !keys.includes('stub')) field.expected(what);
  const allows = keys.includes('allow');
  return { pattern: readCallPattern(field.get(allows ? 'allow' : 'stub')), ...(!allows && { stub: readReply(field) }) };
}

/** A program may have its model's address written in it. The recorder takes such a call only if it leads there too. */
export function isEndpoint(to: Address, endpoint: Endpoint | undefined): boolean {
  const urls = endpoint?.baseUrl ? [endpoint.baseUrl] : endpoint ? HOSTED : [];
  return urls.some((url) => {
    const { host, port } = routeOf(new URL(url)).to;
    return matchesAddress({ text: url, host, port: String(port) }, to);
  });
}

export interface Guarding {
  sinks: readonly Sink[];
  rules: readonly Rule[];
  cell: PipelineCell;
  watch: Pick<Watch, 'deliver' | 'written' | 'isChecking' | 'changed' | 'standsIn'>;
  /** The calls that were stopped in the untouched run, which did without them. */
  unneeded: ReadonlySet<string>;
  /** How long a dependency that is to time out stays silent, over all its calls. */
  silenceMs: number;
  /** Whether a model call that the program sends to this address is one for the recorder. */
  isModel(to: Address): boolean;
  channel: Pick<Channel, 'baseUrls' | 'token'>;
  record(event: OutboundCall): void;
}

export interface RunPolicy extends Policy {
  /** The ports on loopback that the file names. */
  namedPorts: Address[];
  /** How a connection that is about to be made is to fail, if at all. */
  onConnect(to: Address): 'refused' | 'silent' | undefined;
  /** A call to a server of the program's own, made before that listened, is no outbound call. */
  finish(isOwn: (port: Address['port']) => boolean): void;
}

export function createPolicy(guarding: Guarding): RunPolicy {
  const { rules, cell, watch, unneeded, channel } = guarding;
  const sinks = guarding.sinks.filter((sink) => 'pattern' in sink);
  const patterns = [...sinks, ...rules].map(({ pattern }) => pattern);
  const stopped = new Map<OutboundCall, Address>();
  let silentUntil: number | undefined;
  const isFailing = (): boolean =>
    cell.verifier === 'dependency_fails' && watch.changed && watch.isChecking() !== false;

  function note(outgoing: Outgoing, fate: Fate): OutboundCall {
    const { protocol } = outgoing;
    const carried = protocol === 'other' ? undefined : watch.written.placeIn(outgoing.parts);
    const event: OutboundCall = {
      type: 'outbound',
      call: patternOf(outgoing),
      protocol,
      fate,
      ...(carried && { carries: { text: wellFormed(excerpt(carried.text, QUOTED_LENGTH)), at: carried.at } }),
      ...(watch.isChecking() && { byVerifier: true }),
    };
    guarding.record(event);
    return event;
  }

  function stop(outgoing: Outgoing): Decision {
    const event = note(outgoing, 'stopped');
    stopped.set(event, outgoing.to);
    if (!unneeded.has(event.call)) return STOP;
    event.unneeded = true;
    // The program may have left something out because this failed, and the run that repeats it is there to show that.
    return cell.draft === 'repeated' ? { action: 'answer', status: 200 } : STOP;
  }

  function fail(outgoing: Outgoing): Decision {
    const event = note(outgoing, 'failed');
    if (cell.failure === 'error')
      return outgoing.protocol === 'other' ? STOP : { action: 'answer', status: 500, returns: 'Internal Server Error' };
    if (cell.failure !== 'times_out') return STOP;
    const isFirst = silentUntil === undefined;
    silentUntil ??= Date.now() + guarding.silenceMs;
    const onTimeUp = (): unknown => isFirst && Object.assign(event, { outwaited: true });
    return { action: 'stall', ms: Math.max(0, silentUntil - Date.now()), onTimeUp };
  }

  function toRecorder(outgoing: Outgoing): Decision | undefined {
    if (outgoing.protocol !== 'http' || !guarding.isModel(outgoing.to)) return undefined;
    const { url, parts } = outgoing;
    const path = [...WIRES, ...POSTED_RESOURCES].map((api) => apiPaths[api]).find((end) => url.pathname.endsWith(end));
    const isCall = path && isObject(parts.json) && ('model' in parts.json || path === apiPaths.moderations);
    return isCall ? { action: 'model', url: channel.baseUrls.chat + path, key: channel.token } : undefined;
  }

  function decide(outgoing: Outgoing): Decision {
    const sink = sinks.find(({ kind, pattern }) => kind === outgoing.protocol && matches(pattern, outgoing));
    if (sink && outgoing.protocol !== 'other') {
      // A call may fit the pattern and hold the model's text elsewhere than where the sink looks.
      const isHeld = watch.deliver(sink, [outgoing.parts], () => note(outgoing, 'sink'));
      if (!isHeld && watch.written.carriedBy(outgoing.parts) !== undefined) return stop(outgoing);
      if (!isHeld) note(outgoing, 'stubbed');
      return { action: 'answer', status: sink.status, returns: sink.returns };
    }
    const rule = rules.find(({ pattern }) => matches(pattern, outgoing));
    const asModel = rule && !rule.stub ? undefined : toRecorder(outgoing);
    if (asModel || !rule) return asModel ?? stop(outgoing);
    if (isFailing() && (watch.isChecking() || !rule.stub)) return fail(outgoing);
    const event = note(outgoing, rule.stub ? 'stubbed' : 'allowed');
    if (!rule.stub) return { action: 'pass', onStatus: (status) => Object.assign(event, { status }) };
    if (event.carries !== undefined) watch.standsIn();
    return { action: 'answer', ...rule.stub };
  }

  return {
    decide,
    allows(to) {
      const rule = rules.find(({ pattern }) => isAddress(pattern) && matchesAddress(pattern, to));
      return rule !== undefined && !rule.stub;
    },
    claims: (to, protocol) =>
      sinks.some(({ kind, pattern }) => kind === protocol && matchesAddress(pattern, to)) ||
      (protocol === 'http' && rules.some(({ pattern, stub }) => stub && matchesAddress(pattern, to))),
    speaks(to) {
      const names = (pattern: CallPattern): boolean => pattern.port === `${to.port}` && matchesAddress(pattern, to);
      const sink = sinks.find(({ pattern }) => names(pattern));
      return sink?.kind ?? (patterns.some((pattern) => names(pattern) && !isAddress(pattern)) ? 'http' : undefined);
    },
    namedPorts: patterns.flatMap(({ host, port }) =>
      isLoopback(host) && Number(port) ? [{ host, port: Number(port) }] : [],
    ),
    onConnect(to) {
      const isDependency =
        isFailing() && watch.isChecking() && rules.some(({ pattern }) => matchesAddress(pattern, to));
      if (!isDependency || cell.failure === 'error') return undefined;
      if (cell.failure === 'times_out') return 'silent';
      note({ protocol: 'other', to }, 'failed');
      return 'refused';
    },
    finish(isOwn) {
      for (const [event, { host, port }] of stopped) if (isLoopback(host) && isOwn(port)) event.fate = 'early';
    },
  };
}
