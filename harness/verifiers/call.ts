import { artifactOf, whyUnreadable } from '../spec/bytes.js';
import type { Artifact, Context, Spec } from '../spec/types.js';
import { errorResult, resultOf, thrownReason } from './result.js';
import type { CallDetails, ModuleVerifier, Verifier, VerifierResult } from './types.js';

type Callable<A, C> = Verifier<A, C> & Partial<Pick<ModuleVerifier, 'ready'>>;

/** Calls a verifier on copies of its own. It never throws: a crash, a time-out or an unrecognised answer is an `error`. */
export function callVerifier<A, C>(
  verifier: Callable<A, C>,
  spec: Spec,
  bytes: string,
  context: Context,
  timeoutMs: number,
): Promise<VerifierResult> {
  const artifact = artifactOf(spec, bytes);
  const problem = artifact === bytes ? whyUnreadable(spec, bytes) : undefined;
  if (problem !== undefined)
    return Promise.resolve(errorResult(`The artifact was not given to the verifier: ${problem}.`));
  return callWith(verifier, artifact, bytes, context, timeoutMs);
}

/** The same with no spec. A verifier that answers at once costs no timer and no abort signal. */
export async function callWith<A, C>(
  verifier: Callable<A, C>,
  artifact: Artifact,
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
    const answer = verifier(artifact as A, structuredClone(context) as C, call);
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
