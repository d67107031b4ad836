import type { OutgoingHttpHeaders, ServerResponse } from 'node:http';
import type { Exchange } from './types.js';

type Response = NonNullable<Exchange['response']>;

/** Whoever waits for a reply. */
export interface Caller {
  start(status: number, headers: OutgoingHttpHeaders): void;
  write(bytes: Buffer): void;
  end(bytes?: Buffer): void;
  /** Breaks the connection after what was written, so that a cut-off reply cannot pass for a whole one. */
  cut(): void;
}

export function httpCaller(response: ServerResponse): Caller {
  return {
    start: (status, headers) => response.writeHead(status, headers),
    write: (bytes) => response.write(bytes),
    end: (bytes) => response.end(bytes),
    cut: () => response.socket?.destroySoon(),
  };
}

/** A caller in this process reads the exchange instead. */
export const directCaller: Caller = { start() {}, write() {}, end() {}, cut() {} };

/** An error in the shape that the SDKs of all three wire formats show to their user. */
export function errorResponse(status: number, message: string, headers: Record<string, string> = {}): Response {
  const body = JSON.stringify({ type: 'error', error: { type: 'api_error', message } });
  return { status, headers: { 'content-type': 'application/json', ...headers }, body };
}

export function bytesOf({ body, base64 }: Response): Buffer {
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
  const bytes = bytesOf(response);
  if (failure) {
    caller.start(response.status, headers ?? {});
    caller.write(bytes);
    caller.cut();
  } else {
    caller.start(response.status, { ...headers, 'content-length': bytes.length });
    caller.end(bytes);
  }
}
