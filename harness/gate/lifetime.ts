import { setMaxListeners } from 'node:events';
import { MustfailError } from '../base/error.js';
import { checkUsage } from '../base/usage.js';

/** Ends a gate's work early: one piece when its caller aborts, and all of it when the gate is shut down. */
export interface Lifetime {
  stopped: AbortSignal;
  /** Rejects as soon as the signal that `work` is given aborts, whatever `work` is waiting for. */
  run<T>(work: (signal: AbortSignal) => Promise<T>, callers?: AbortSignal): Promise<T>;
  stop(): void;
}

export function createLifetime(): Lifetime {
  const whole = new AbortController();
  // AbortSignal.any would do this, but on Node 20 it leaks a little for each use of a signal that lives on.
  const active = new Set<(reason: unknown) => void>();
  setMaxListeners(0, whole.signal);

  return {
    stopped: whole.signal,

    run: (work, callers) =>
      new Promise((resolve, reject) => {
        checkUsage(callers === undefined || callers instanceof AbortSignal, 'signal must be an AbortSignal.');
        whole.signal.throwIfAborted();
        callers?.throwIfAborted();
        const own = new AbortController();
        setMaxListeners(0, own.signal);
        const onAbort = (): void => end(callers?.reason);
        const release = (): void => {
          active.delete(end);
          callers?.removeEventListener('abort', onAbort);
        };
        const end = (reason: unknown): void => {
          release();
          own.abort(reason);
          reject(reason);
        };
        active.add(end);
        callers?.addEventListener('abort', onAbort);
        work(own.signal).finally(release).then(resolve, reject);
      }),

    stop() {
      whole.abort(new MustfailError('interrupted', 'This gate has been shut down with close(). Create another.'));
      for (const end of active) end(whole.signal.reason);
    },
  };
}
