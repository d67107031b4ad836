import { createWorkerPool } from '../../frameworks/pool.js';
import { readAttempts } from '../../ledger/folder.js';
import { planDigest, runName } from '../../ledger/plan.js';
import type { RunId } from '../../ledger/types.js';
import { startRecorder } from '../../recorder/recorder.js';
import type { RecorderOptions, Script } from '../../recorder/types.js';
import { MustfailError } from '../base/error.js';
import { type Attempt, type Bench, makeAttempt } from './attempt.js';
import { DEFAULTS, type GridOptions } from './options.js';
import type { PreparedGrid } from './prepare.js';
import { replayAttempt } from './replay.js';
import type { ResolvedCell } from './resolve.js';

/** Whatever makes the attempts: this machine, or the workers of a queue. */
export interface Executor {
  attempt(run: RunId, attempt: number, signal: AbortSignal): Promise<Attempt>;
  /** A hint that runs on this framework come next. */
  expect?(framework: string): void;
  /** A hint that there are no more runs on this framework. */
  release?(framework: string): void;
  close(): Promise<void>;
}

type LocalOptions = Pick<GridOptions, 'replay' | 'timeoutMs'> & Pick<RecorderOptions, 'endpoint' | 'throttle'>;

/** The worker of the `first` run loads its framework while the recorder starts. */
export async function createLocalExecutor(grid: PreparedGrid, options: LocalOptions, first?: RunId): Promise<Executor> {
  const { plan } = grid;
  const { endpoint, throttle, replay, timeoutMs = DEFAULTS.timeoutMs } = options;
  const cells = new Map(grid.cells.map((cell) => [cell.planned.name, cell]));
  const frameworks = new Map(grid.frameworks.map((framework) => [framework.name, framework]));
  const pool = createWorkerPool();
  const expect = (name: string): void => {
    const framework = frameworks.get(name);
    // A worker that cannot start is reported by the first run that needs it.
    if (framework) pool.warm(framework).catch(() => {});
  };
  if (first?.framework) expect(first.framework);
  // A stall has to be noticed while the run still has time for another try.
  const recorder = await startRecorder({ endpoint, throttle, stallMs: timeoutMs / 2 }).catch(async (error) => {
    await pool.close();
    throw error;
  });
  const bench: Bench = { plan, planDigest: planDigest(plan), recorder, pool, timeoutMs };

  return {
    attempt(run, attempt, signal) {
      const cell = cells.get(run.cell) as ResolvedCell;
      const order = { run, attempt, cell, framework: frameworks.get(run.framework ?? ''), signal };
      if (replay === undefined) {
        return makeAttempt(bench, { ...order, upstream: plan.model.scripted ? { script: scriptOf(cell) } : {} });
      }
      const recorded = readAttempts(replay, run)[attempt - 1];
      if (recorded) return replayAttempt(bench, order, recorded);
      throw new MustfailError('replay', `${replay} has no attempt ${attempt} of run ${run.cell}/${runName(run)}.`);
    },
    expect,
    release(name) {
      const framework = frameworks.get(name);
      if (framework) void pool.close(framework);
    },
    async close() {
      await Promise.all([pool.close(), recorder.close()]);
    },
  };
}

function scriptOf({ task, verifier }: ResolvedCell): Script {
  const judge = verifier.script?.(task.spec);
  return (request) => judge?.(request) ?? task.script(request);
}
