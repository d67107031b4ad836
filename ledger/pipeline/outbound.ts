// What the outbound calls of a run show, from its trace alone.
import { groupsOf } from '../../harness/base/maps.js';
import { readRequest } from '../../recorder/read.js';
import type { Trace } from '../types.js';
import type { OutboundCall, PipelineScenario, Traffic } from './types.js';

const FAILURE = /error|exception|fail|refused|reset|abort|closed|disconnect|unavailable|could not|cannot/i;

export function outboundOf({ events }: Trace): OutboundCall[] {
  return events.filter((event): event is OutboundCall => event.type === 'outbound' && event.fate !== 'early');
}

export function stoppedIn(trace: Trace): OutboundCall[] {
  return outboundOf(trace).filter(({ fate }) => fate === 'stopped');
}

/** Such a call may be a channel that nobody checks. */
export function mayCarryText({ carries, protocol }: Pick<OutboundCall, 'protocol'> & { carries?: unknown }): boolean {
  return carries !== undefined || protocol === 'other';
}

/** Whether a call was stopped that the verifier made, or whose failure a tool then told the model of. */
export function wasMissed(trace: Trace): boolean {
  const { events } = trace;
  return stoppedIn(trace).some((call) => {
    const next = events.slice(events.indexOf(call)).find((event) => event.type === 'exchange');
    const messages = next ? readRequest(next).messages : [];
    const results = messages.slice(messages.findLastIndex(({ role }) => role === 'assistant') + 1);
    return call.byVerifier || results.some(({ role, text }) => role === 'tool' && FAILURE.test(text));
  });
}

export function trafficOf(trace: Trace): { traffic?: Traffic } {
  const { boundary } = trace.start.scenario as PipelineScenario;
  const calls = groupsOf(outboundOf(trace), ({ call, fate }) => `${fate} ${call}`).map((alike) => ({
    call: alike[0].call,
    protocol: alike[0].protocol,
    fate: alike[0].fate,
    count: alike.length,
    ...(alike.some(({ carries }) => carries) && { carries: alike.find(({ carries }) => carries)?.carries?.at }),
    ...(alike.some(({ byVerifier }) => byVerifier) && { byVerifier: true as const }),
  }));
  return boundary ? { traffic: { boundary, calls } } : {};
}
