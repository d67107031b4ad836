// A plan has digests of code, and none of a service, a command, a settings file or a variable. This finds the runs of a
// folder that may no longer be true for such a reason.
import { join, sep } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import pLimit from 'p-limit';
import { readAttempts } from '../../ledger/folder.js';
import { plannedRuns } from '../../ledger/plan.js';
import { needsRetry } from '../../ledger/run/outcome.js';
import type { RunId, Trace } from '../../ledger/types.js';
import { MustfailError } from '../base/error.js';
import { packageRoot } from '../base/package.js';
import { BUILT_IN } from '../user-code/sources.js';
import type { PreparedGrid } from './1-plan.js';
import type { GridFolder } from './2-resume.js';
import { createLocalExecutor } from './4-attempt.js';
import { CONCURRENCY, type GridOptions } from './options.js';

export interface Outdated {
  runs: RunId[];
  /** A sentence. */
  why: string;
}

/** Each finished run that failed, or goes through the user's code, is replayed, which asks that code again and pays for no reply. */
export async function outdatedTaskRuns(
  { dir, plan }: GridFolder,
  grid: PreparedGrid,
  { timeoutMs, concurrency = CONCURRENCY.scripted, signal }: GridOptions,
): Promise<Outdated> {
  const why = 'Given the recorded replies, a verifier, a task or a framework now does otherwise.';
  const own = new Set([
    ...grid.cells.flatMap(({ planned: { name, inline, files = {} } }) =>
      inline || Object.keys(files).some((file) => !file.startsWith(BUILT_IN)) ? `cell ${name}` : [],
    ),
    ...grid.frameworks.flatMap(({ name, file }) => (isBuiltIn(file) ? [] : `framework ${name}`)),
  ]);
  const isOwn = ({ cell, framework }: RunId): boolean => own.has(`cell ${cell}`) || own.has(`framework ${framework}`);
  // The cause of an error may have been mended, in an installed package say. One that the model caused comes again.
  const held = plannedRuns(plan).flatMap((run) => {
    const attempts = readAttempts(dir, run);
    return !needsRetry(attempts) && (isOwn(run) || hasFailed(attempts.at(-1))) ? [{ run, attempts }] : [];
  });
  if (held.length === 0) return { runs: [], why };

  const executor = await createLocalExecutor({ ...grid, plan }, { replay: dir, timeoutMs });
  try {
    const changed = await pLimit(concurrency).map(held, async ({ run, attempts }) => {
      // A signal of its own, as Node warns of more than ten listeners on one.
      const stop = AbortSignal.any(signal ? [signal] : []);
      const { trace } = await executor.attempt(run, attempts.length, stop, []);
      const last = attempts.at(-1) as Trace;
      const isMended = hasFailed(last) && trace.end.error !== last.end.error;
      return !isMended && isDeepStrictEqual(decisionsOf(trace), decisionsOf(last)) ? [] : [run];
    });
    if (signal?.aborted) throw new MustfailError('interrupted', 'Interrupted. The folder is as it was.');
    return { runs: changed.flat(), why };
  } finally {
    await executor.close();
  }
}

function hasFailed(trace: Trace | undefined): boolean {
  return trace?.end.ending === 'error';
}

function isBuiltIn(file: string): boolean {
  return ['dist', 'frameworks'].some((folder) => file.startsWith(join(packageRoot, folder) + sep));
}

/** Not the bytes, which a task may stamp with the time. Calls at a gate may end in any order. */
function decisionsOf({ events }: Trace): unknown[] {
  return events.flatMap((event): unknown[] => {
    if (event.type === 'verification') return [event.calls.map(({ result }) => result.verdict).sort()];
    if (event.type === 'delivery') return [event.refusals.map(({ guard }) => guard)];
    return event.type === 'sent' ? [event.type] : [];
  });
}
