import { createRedactor, queryKeys, secretsOf } from '../../recorder/redact.js';
import { codeOf, MustfailError, messageOf } from '../base/error.js';
import { jsonText } from '../base/exact-json.js';
import { tryParse } from '../base/json.js';
import { errorResult, modeWithoutExit, passingAt, resultIn, resultOf, shown } from './result.js';
import type { VerdictMode, Verifier, VerifierResult } from './types.js';

const MAX_REPLY_BYTES = 1024 * 1024;
/** How a service says that it has read the request and rejects what is in it. */
const REJECTIONS = [400, 422];

export interface HttpOptions {
  verdict?: VerdictMode;
  /** The least score that is a pass. */
  passAt?: number;
  /** Such as `authorization`. */
  headers?: Record<string, string>;
}

/** A service as a verifier: it gets a POST of `{ artifact, context }`. A redirect is an error, never followed. */
export function httpVerifier(url: string, options: HttpOptions = {}): Verifier<unknown, unknown> {
  const target = targetOf(url);
  const mode = modeWithoutExit(options.verdict);
  const headers = new Headers({ 'content-type': 'application/json', accept: 'application/json' });
  for (const [name, value] of Object.entries(options.headers ?? {})) headers.set(name, value);
  // A service that refuses a key may quote it.
  const sent = [...headers].flatMap(([name, value]) =>
    /auth|key|token|secret|cookie/.test(name) ? value.split(' ') : [],
  );
  const redactor = createRedactor(secretsOf([...sent, ...queryKeys(target.search)]));

  const verify: Verifier<unknown, unknown> = async (artifact, context, { signal }) => {
    try {
      const body = jsonText({ artifact, context });
      const response = await fetch(target, { method: 'POST', headers, body, signal, redirect: 'manual' });
      return resultOfReply(response, redactor.text(await textOf(response)), mode);
    } catch (error) {
      const cause = error instanceof Error && error.cause ? error.cause : error;
      // The host alone, because a path or a query may hold a key.
      return errorResult(`The request to ${target.host} failed: ${codeOf(cause) ?? messageOf(cause)}.`);
    }
  };
  return passingAt(verify, options.passAt);
}

function resultOfReply({ ok, status }: Response, text: string, mode: VerdictMode): VerifierResult {
  if (ok) return mode === 'throws' ? { verdict: 'pass' } : resultIn(tryParse(text) ?? text, mode);
  if (REJECTIONS.includes(status)) {
    if (mode === 'throws') return resultOf({ verdict: 'fail', reason: text });
    const result = resultIn(tryParse(text) ?? text, mode);
    if (result.verdict === 'fail' || result.verdict === 'review') return result;
  }
  return errorResult(`The service answered with status ${status}${text ? `: ${shown(text)}` : '.'}`);
}

async function textOf(response: Response): Promise<string> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of response.body ?? []) {
    size += chunk.length;
    if (size > MAX_REPLY_BYTES) throw new RangeError('the reply is larger than 1 MiB');
    chunks.push(chunk);
  }
  return Buffer.concat(chunks).toString().trim();
}

function targetOf(url: string): URL {
  const target = URL.canParse(url) ? new URL(url) : undefined;
  if (!target || !['http:', 'https:'].includes(target.protocol)) {
    throw new MustfailError('usage', "The verifier's URL must begin with http:// or https://.");
  }
  if (target.username || target.password) {
    throw new MustfailError('usage', "The verifier's URL holds a user name. Send it in an authorization header.");
  }
  return target;
}
