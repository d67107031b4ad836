import { needsRetry } from '../../ledger/attempts.js';
import { deriveLedger, type Ledger } from '../../ledger/derive.js';
import { readAttempts, writeTrace } from '../../ledger/folder.js';
import { plannedRuns } from '../../ledger/plan.js';
import type { RunId, Trace } from '../../ledger/types.js';
import { removeLedger, writeLedger } from '../../ledger/write.js';
import { isOutage } from '../base/error.js';
import { counted } from '../base/printable.js';
import { listed } from '../report/text.js';
import { createBudget } from './budget.js';
import { createCauses } from './causes.js';
import { checkGridOptions } from './check-options.js';
import { createLocalExecutor, type Executor } from './executor.js';
import { CONCURRENCY, type GridOptions } from './options.js';
import { checkUnchanged, claimGridFolder, defaultFolder } from './out-folder.js';
import { type PreparedGrid, prepareGrid } from './prepare.js';
import { type Pending, runSchedule } from './schedule.js';

/** The recorder retries a call that failed. A run is tried again only for what it cannot mend, such as a cut stream. */
const ATTEMPTS_A_COMMAND = 5;

export interface GridResult {
  /** The folder of evidence. */
  dir: string;
  ledger: Ledger;
}

/** Runs cells × frameworks × seeds, or what is left of them in the folder, and derives the ledger. */
export async function runGrid(options: GridOptions = {}): Promise<GridResult> {
  checkGridOptions(options);
  const grid = await prepareGrid(options);
  return carryOut(grid, options, (first) => createLocalExecutor(grid, options, first));
}

export async function carryOut(
  { plan }: PreparedGrid,
  options: GridOptions,
  createExecutor: (first: RunId | undefined) => Promise<Executor>,
): Promise<GridResult> {
  const { out: dir = defaultFolder(plan, options), onNote = () => {}, onProgress = () => {} } = options;
  const budget = createBudget(plan, options.maxCost);
  const folder = claimGridFolder(dir, plan);
  try {
    const runs = plannedRuns(plan);
    const gone = checkUnchanged(dir, runs);
    if (gone.length > 0) onNote(`Running again what the ledger lists, but whose trace is gone: ${listed(gone)}.`);
    const causes = createCauses(plan);
    const pending = runs.flatMap((run) => {
      const attempts = readAttempts(dir, run);
      for (const trace of attempts) budget.charge(trace);
      causes.inherit(attempts);
      return pendingOf(run, attempts, options.replay);
    });
    const total = runs.length;
    let done = total - pending.length;
    if (done > 0) onNote(`Resuming ${dir}: ${done} of ${counted(total, 'run')} already done.`);

    let written = 0;
    const executor = await createExecutor(pending[0]?.run);
    const stopped = await runSchedule({
      pending,
      executor,
      concurrency: options.concurrency ?? CONCURRENCY[options.endpoint ? 'endpoint' : 'scripted'],
      signal: options.signal,
      mayStart: () => !budget.exhausted(),
      onAttempt(trace) {
        if (written++ === 0) removeLedger(dir);
        writeTrace(dir, trace);
        budget.charge(trace);
      },
      onRun(trace) {
        causes.add(trace);
        onProgress({ done: ++done, total, trace });
      },
    }).finally(() => executor.close());
    for (const cause of causes.notes()) onNote(cause);
    if (done < total && budget.exhausted()) onNote(`Stopped starting runs. ${budget.exhausted()}`);

    const conclude = async (): Promise<GridResult> => {
      const ledger = await deriveLedger(dir);
      writeLedger(dir, ledger, { privateKey: options.privateKey });
      return { dir, ledger };
    };
    if (!stopped) return await conclude();
    // What stopped the grid, a full disk say, may stop the ledger too, and it is the first cause that helps.
    const result = await conclude().catch(() => undefined);
    if (!result || result.ledger.total.missed === 0 || !isOutage(stopped)) throw stopped;
    // A finding outranks what could not be measured.
    onNote(`Stopped early. ${stopped.message}`);
    return result;
  } finally {
    folder.release();
  }
}

function pendingOf(run: RunId, attempts: readonly Trace[], replay: string | undefined): Pending[] {
  const first = attempts.length + 1;
  const last = replay === undefined ? attempts.length + ATTEMPTS_A_COMMAND : readAttempts(replay, run).length;
  return needsRetry(attempts) && first <= last ? [{ run, first, last }] : [];
}
