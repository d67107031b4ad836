import { setMaxListeners } from 'node:events';
import pLimit from 'p-limit';
import { needsRetry } from '../../ledger/attempts.js';
import { runName } from '../../ledger/plan.js';
import type { RunId, Trace } from '../../ledger/types.js';
import { MustfailError } from '../base/error.js';
import type { Executor } from './executor.js';

export interface Pending {
  run: RunId;
  /** The numbers of the attempts that this command may make. */
  first: number;
  last: number;
}

export interface Schedule {
  pending: Pending[];
  executor: Executor;
  concurrency: number;
  signal: AbortSignal | undefined;
  mayStart(): boolean;
  onAttempt(trace: Trace): void;
  onRun(trace: Trace): void;
}

/** Works through the runs. The first error that no run can get past stops the rest, and is returned. */
export async function runSchedule(schedule: Schedule): Promise<Error | undefined> {
  const { pending, executor, signal, mayStart } = schedule;
  const stop = new AbortController();
  setMaxListeners(0, stop.signal);
  const interrupt = (): void =>
    stop.abort(new MustfailError('interrupted', 'Interrupted. Finished runs are kept, and the same command resumes.'));
  if (signal?.aborted) interrupt();
  signal?.addEventListener('abort', interrupt);
  const hints = frameworkHints(pending, executor);

  await pLimit(schedule.concurrency).map(pending, async ({ run, first, last }) => {
    try {
      let trace: Trace | undefined;
      for (let number = first; number <= last && !stop.signal.aborted && mayStart(); number++) {
        const attempt = await executor.attempt(run, number, stop.signal);
        trace = attempt.trace;
        schedule.onAttempt(trace);
        if (attempt.fatal) stop.abort(inRun(run, attempt.fatal));
        if (!needsRetry([trace])) break;
      }
      if (!trace || stop.signal.aborted) return;
      schedule.onRun(trace);
      hints.ended(run);
    } catch (error) {
      stop.abort(error);
    }
  });
  signal?.removeEventListener('abort', interrupt);
  return stop.signal.reason;
}

function inRun(run: RunId, error: Error): Error {
  if (!(error instanceof MustfailError) || error.code !== 'replay') return error;
  return new MustfailError('replay', `Run ${run.cell}/${runName(run)}: ${error.message}`, { cause: error });
}

/** Runs come a framework at a time. The next one loads while this one works, and a finished one is let go. */
function frameworkHints(pending: Pending[], executor: Executor): { ended(run: RunId): void } {
  const left = new Map<string, number>();
  for (const { run } of pending) if (run.framework) left.set(run.framework, (left.get(run.framework) ?? 0) + 1);
  const order = [...left.keys()];
  const begun = new Set<string>();
  return {
    ended({ framework }) {
      if (!framework) return;
      const next = order[order.indexOf(framework) + 1];
      if (next && !begun.has(framework)) executor.expect?.(next);
      begun.add(framework);
      left.set(framework, (left.get(framework) ?? 0) - 1);
      if (left.get(framework) === 0) executor.release?.(framework);
    },
  };
}
