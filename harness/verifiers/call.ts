import { artifactOf } from '../spec/bytes.js';
import type { Context, Spec } from '../spec/types.js';
import { errorResult, resultOf, thrownReason } from './result.js';
import type { CallDetails, ModuleVerifier, Verifier, VerifierResult } from './types.js';

/**
 * Calls a verifier on copies of its own. It never throws: a crash, a time-out or an unrecognised answer is an `error`.
 * A verifier that answers at once costs no timer and no abort signal.
 */
export async function callVerifier<A, C>(
  verifier: Verifier<A, C> & Partial<Pick<ModuleVerifier, 'ready'>>,
  spec: Spec,
  bytes: string,
  context: Context,
  timeoutMs: number,
): Promise<VerifierResult> {
  let controller: AbortController | undefined;
  let timer: NodeJS.Timeout | undefined;
  const call: CallDetails = {
    bytes,
    get signal() {
      controller ??= new AbortController();
      return controller.signal;
    },
  };
  try {
    if (verifier.ready) await verifier.ready();
    const answer = verifier(artifactOf(spec, bytes) as A, structuredClone(context) as C, call);
    if (!isThenable(answer)) return resultOf(answer);
    const timeUp = new Promise<VerifierResult>((resolve) => {
      timer = setTimeout(() => {
        resolve(errorResult(`It timed out after ${timeoutMs} ms.`));
        controller ??= new AbortController();
        controller.abort();
      }, timeoutMs);
    });
    return resultOf(await Promise.race([timeUp, answer]));
  } catch (thrown) {
    return errorResult(thrownReason(thrown));
  } finally {
    clearTimeout(timer);
  }
}

function isThenable(value: unknown): value is PromiseLike<unknown> {
  return typeof (value as PromiseLike<unknown> | undefined)?.then === 'function';
}
