import { isUtf8 } from 'node:buffer';
import type { Transform } from 'node:stream';
import { constants, createBrotliDecompress, createUnzip } from 'node:zlib';
import type { Dispatcher } from 'undici';
import { codeOf } from '../../harness/base/error.js';
import { type AttemptOutcome, abandoned, BODY_LIMIT, MAX_BODY_BYTES } from '../call.js';
import type { Redactor } from '../redact.js';
import type { Call, Exchange } from '../types.js';
import { type RelayedHeaders, relayedHeaders, storedHeaders } from './headers.js';

type Failure = Exchange['failure'];

export interface UpstreamAttempt {
  outcome: AttemptOutcome;
  headers: RelayedHeaders;
  /** The caller already has the body, so the call cannot be sent again. */
  relayed: boolean;
  location?: string;
}

const tooLarge: Failure = { kind: 'too_large', message: `The reply is past the limit of ${BODY_LIMIT}.` };

/**
 * Sends a request once. A stream goes to the caller as it arrives. JSON, of which half is of no use to anyone, is held
 * until it is whole, so that a break in it can be retried.
 */
export function attempt(
  dispatcher: Dispatcher,
  request: Dispatcher.DispatchOptions,
  { caller, signal }: Pick<Call, 'caller' | 'signal'>,
  redactor: Redactor,
): Promise<UpstreamAttempt> {
  return new Promise((resolve) => {
    const chunks: Buffer[] = [];
    let [status, size] = [0, 0];
    let [live, relayed, settled] = [false, false, false];
    let headers: RelayedHeaders = {};
    let location: string | undefined;
    let controller: Dispatcher.DispatchController | undefined;
    let decoder: Transform | undefined;
    let broken: Failure;

    function pass(bytes: Buffer): void {
      if (bytes.length === 0) return;
      chunks.push(bytes);
      if (!live) return;
      if (!relayed) caller.start(status, headers);
      relayed = true;
      caller.write(bytes);
    }

    function receive(chunk: Buffer): void {
      if (settled) return;
      size += chunk.length;
      if (size > MAX_BODY_BYTES) stop(tooLarge);
      else pass(redactor.push(chunk));
    }

    function settle(failure: Failure): void {
      if (settled) return;
      settled = true;
      signal.removeEventListener('abort', hangUp);
      pass(redactor.flush());
      const response = status ? { status, headers: storedHeaders(headers), ...bodyOf(Buffer.concat(chunks)) } : null;
      resolve({ outcome: failure ? { response, failure } : { response }, headers, relayed, location });
    }

    function stop(failure: Failure): void {
      settle(failure);
      decoder?.destroy();
      controller?.abort(new Error(failure?.message));
    }

    function finish(failure?: Failure): void {
      broken = failure;
      if (decoder && !settled) decoder.end();
      else settle(failure);
    }

    const hangUp = (): void => stop(abandoned);
    signal.addEventListener('abort', hangUp);

    dispatcher.dispatch(request, {
      onRequestStart(started) {
        controller = started;
        if (settled) started.abort(new Error(abandoned?.message));
      },
      onResponseStart(_, code, received) {
        if (code < 200) return;
        status = code;
        headers = relayedHeaders(received, redactor);
        location = received.location && redactor.text(received.location.toString());
        live = code < 300 && !received['content-type']?.includes('application/json');
        decoder = decoderFor(received['content-encoding']?.toString())
          ?.on('data', receive)
          .on('end', () => settle(broken))
          .on('error', ({ message }) => stop({ kind: 'reset', message: `The reply cannot be decoded: ${message}.` }));
      },
      onResponseData: (_, chunk) => (decoder ? decoder.write(chunk) : receive(chunk)),
      onResponseEnd: () => finish(),
      onResponseError: (_, error) => finish(failureOf(error, controller !== undefined, redactor)),
    });
  });
}

function bodyOf(bytes: Buffer): { body: string; base64?: string } {
  return isUtf8(bytes) ? { body: bytes.toString() } : { body: bytes.toString(), base64: bytes.toString('base64') };
}

/** The flush settings give up what there is of a body that was cut off. */
function decoderFor(encoding: string | undefined): Transform | undefined {
  if (encoding === 'br') return createBrotliDecompress({ finishFlush: constants.BROTLI_OPERATION_FLUSH });
  if (encoding === 'gzip' || encoding === 'deflate') return createUnzip({ finishFlush: constants.Z_SYNC_FLUSH });
  return undefined;
}

function failureOf(error: Error, connected: boolean, redactor: Redactor): Failure {
  const code = codeOf(error);
  if (code === 'UND_ERR_HEADERS_TIMEOUT' || code === 'UND_ERR_BODY_TIMEOUT') {
    return { kind: 'stalled', message: 'The endpoint stayed silent for too long.' };
  }
  const reason = redactor.text(error.message || code || error.name).trim();
  return connected || code === 'ECONNRESET'
    ? { kind: 'reset', message: `The connection broke: ${reason}.` }
    : { kind: 'unreachable', message: `No connection could be made: ${reason}.` };
}
