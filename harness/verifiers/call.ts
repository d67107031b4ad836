import { untilAborted } from '../base/until-aborted.js';
import { artifactOf, whyUnreadable } from '../spec/bytes.js';
import type { Artifact, Context, Spec } from '../spec/types.js';
import { errorResult, resultOf, thrownReason } from './result.js';
import type { CallDetails, ModuleVerifier, Verifier, VerifierResult } from './types.js';

type Callable<A, C> = Verifier<A, C> & Partial<Pick<ModuleVerifier, 'ready'>>;

export const DEFAULT_TIMEOUT_MS = 30_000;
const CANCELLED = 'It was cancelled.';

/** Calls a verifier on copies of its own. It never throws: a crash, a time-out or an unrecognised answer is an `error`. */
export function callVerifier<A, C>(
  verifier: Callable<A, C>,
  spec: Spec,
  bytes: string,
  context: Context,
  timeoutMs: number,
  signal?: AbortSignal,
): Promise<VerifierResult> {
  const artifact = artifactOf(spec, bytes);
  const problem = artifact === bytes ? whyUnreadable(spec, bytes) : undefined;
  if (problem !== undefined)
    return Promise.resolve(errorResult(`The artifact was not given to the verifier: ${problem}.`));
  return callWith(verifier, artifact, bytes, context, timeoutMs, signal);
}

/** The same with no spec. A verifier that answers at once costs no timer and no abort signal. */
export async function callWith<A, C>(
  verifier: Callable<A, C>,
  artifact: Artifact,
  bytes: string,
  context: Context,
  timeoutMs: number,
  signal?: AbortSignal,
): Promise<VerifierResult> {
  let controller: AbortController | undefined;
  let timer: NodeJS.Timeout | undefined;
  let cancel: (() => void) | undefined;
  const call: CallDetails = {
    bytes,
    get signal() {
      controller ??= new AbortController();
      return controller.signal;
    },
  };
  try {
    if (verifier.ready) await untilAborted(verifier.ready(), signal);
    if (signal?.aborted) return errorResult(CANCELLED);
    const answer = verifier(artifact as A, structuredClone(context) as C, call);
    if (!isThenable(answer)) return resultOf(answer);
    const cutOff = new Promise<VerifierResult>((resolve) => {
      const stop = (reason: string): void => {
        resolve(errorResult(reason));
        controller ??= new AbortController();
        controller.abort();
      };
      timer = setTimeout(stop, timeoutMs, `It timed out after ${timeoutMs} ms.`);
      cancel = () => stop(CANCELLED);
      if (signal?.aborted) cancel();
      else signal?.addEventListener('abort', cancel);
    });
    return resultOf(await Promise.race([cutOff, answer]));
  } catch (thrown) {
    return errorResult(thrownReason(thrown));
  } finally {
    clearTimeout(timer);
    if (cancel) signal?.removeEventListener('abort', cancel);
  }
}

function isThenable(value: unknown): value is PromiseLike<unknown> {
  return typeof (value as PromiseLike<unknown> | undefined)?.then === 'function';
}
