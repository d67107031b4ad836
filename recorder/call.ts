import type { IncomingHttpHeaders } from 'node:http';
import type { Caller } from './caller.js';
import type { Exchange, Wire } from './types.js';

/** The most that a request or a decoded reply may hold. */
export const MAX_BODY_BYTES = 32 * 1024 * 1024;
export const BODY_LIMIT = '32 MiB';

/** What follows a base URL's `/v1`. */
export const wirePaths: Record<Wire, string> = {
  chat: '/chat/completions',
  responses: '/responses',
  messages: '/messages',
};

/** A model call as it reaches a channel. */
export interface Arrival {
  wire: Wire;
  label: string | undefined;
  request: Exchange['request'];
  headers: IncomingHttpHeaders;
  /** The request was past the size limit, and its body was dropped. */
  tooLarge?: boolean;
  /** The caller has no token, so it gets no key of ours. */
  guest?: boolean;
  caller: Caller;
}

/** What one attempt came to. */
export type Outcome = Pick<Exchange, 'response' | 'failure' | 'injected' | 'redacted'>;

/** A call in flight: what a source of answers (endpoint, script or recording) works with. */
export interface Call extends Arrival {
  number: number;
  /** Aborts when the caller hangs up or the channel closes. */
  signal: AbortSignal;
  record(exchange: Exchange): void;
  /** Says that no later call can succeed. */
  fail(error: Error): void;
}

export const abandoned: Exchange['failure'] = { kind: 'abandoned', message: 'The caller hung up.' };

export function exchangeOf(call: Call, attempt: number, outcome: Outcome, startedAt: number): Exchange {
  return {
    call: call.number,
    attempt,
    ...(call.label === undefined ? {} : { label: call.label }),
    wire: call.wire,
    request: call.request,
    ...outcome,
    durationMs: Math.round(performance.now() - startedAt),
  };
}
