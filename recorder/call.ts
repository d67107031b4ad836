import type { OutgoingHttpHeaders, ServerResponse } from 'node:http';
import { withoutQueryKeys } from './redact.js';
import type { Call, Caller, Exchange, Resource, Wire } from './types.js';

/** The most that a request or a decoded reply may hold. */
export const MAX_BODY_BYTES = 32 * 1024 * 1024;
export const BODY_LIMIT = '32 MiB';

/** What follows a base URL's `/v1`. */
export const apiPaths: Record<Wire | Resource, string> = {
  chat: '/chat/completions',
  responses: '/responses',
  messages: '/messages',
  embeddings: '/embeddings',
  moderations: '/moderations',
  models: '/models',
};

/** The resources that take a text, as a reply does. */
export const POSTED_RESOURCES = ['embeddings', 'moderations'] as const;

/** What one attempt came to. */
export type AttemptOutcome = Pick<Exchange, 'response' | 'failure' | 'injected' | 'redacted' | 'reused' | 'original'>;

export const abandoned: Exchange['failure'] = { kind: 'abandoned', message: 'The caller hung up.' };

export const tooLarge: AttemptOutcome = {
  response: null,
  failure: { kind: 'too_large', message: `The request is past the limit of ${BODY_LIMIT}, and was not sent.` },
};

export function exchangeOf(call: Call, attempt: number, outcome: AttemptOutcome, startedAt: number): Exchange {
  const path = withoutQueryKeys(call.request.path);
  return {
    call: call.number,
    attempt,
    ...(call.label === undefined ? {} : { label: call.label }),
    wire: call.wire,
    ...(call.resource && { resource: call.resource }),
    request: { path, body: call.request.body },
    ...(path !== call.request.path && { redacted: true }),
    ...outcome,
    durationMs: Math.round(performance.now() - startedAt),
  };
}

type Response = NonNullable<Exchange['response']>;

export function httpCaller(response: ServerResponse): Caller {
  return {
    start: (status, headers) => response.writeHead(status, headers),
    write: (bytes) => response.write(bytes),
    end: (bytes) => response.end(bytes),
    cut: () => response.socket?.destroySoon(),
  };
}

/** An error in the shape that the SDKs of all three wire formats show to their user. */
export function errorResponse(status: number, message: string, headers: Record<string, string> = {}): Response {
  const body = JSON.stringify({ type: 'error', error: { type: 'api_error', message } });
  return { status, headers: { 'content-type': 'application/json', ...headers }, body };
}

export function responseBytes({ body, base64 }: Response): Buffer {
  return base64 === undefined ? Buffer.from(body) : Buffer.from(base64, 'base64');
}

/** Gives the caller a whole outcome at once. Recording and replay both come through here, so they look the same. */
export function deliver(
  caller: Caller,
  { response, failure }: Pick<Exchange, 'response' | 'failure'>,
  headers: OutgoingHttpHeaders | undefined = response?.headers,
): void {
  if (!response) {
    const status = failure?.kind === 'too_large' ? 413 : failure?.kind === 'stalled' ? 504 : 502;
    deliver(caller, { response: errorResponse(status, `mustfail: ${failure?.message ?? 'No reply arrived.'}`) });
    return;
  }
  const bytes = responseBytes(response);
  if (failure) {
    caller.start(response.status, headers ?? {});
    caller.write(bytes);
    caller.cut();
  } else {
    caller.start(response.status, { ...headers, 'content-length': bytes.length });
    caller.end(bytes);
  }
}

export function answerWith(call: Call, outcome: AttemptOutcome): void {
  call.record(exchangeOf(call, 1, outcome, performance.now()));
  deliver(call.caller, outcome);
}
