import { firstBuiltIn } from '../../frameworks/find.js';
import { createWorkerPool } from '../../frameworks/pool.js';
import type { FrameworkEntry } from '../../frameworks/types.js';
import { readAttempts, readPlan, writeTrace } from '../../ledger/folder.js';
import { removeLedger } from '../../ledger/ledger-file.js';
import type { Plan, RunId } from '../../ledger/types.js';
import { isOutage } from '../base/error.js';
import type { AskWires, PreparedGrid } from './1-plan.js';
import { dropRuns, openGridFolder, runsLeft } from './2-resume.js';
import { createBudget, createCauses, runSchedule } from './3-schedule.js';
import { createLocalExecutor, type Executor } from './4-attempt.js';
import { checkBaseline, concludeGrid, type GridResult } from './conclude.js';
import { runKindOf } from './kinds.js';
import { CONCURRENCY, checkGridOptions, type GridOptions } from './options.js';

/** Runs cells × frameworks × seeds, or what is left of them in the folder, and derives the ledger. */
export async function runGrid(options: GridOptions = {}): Promise<GridResult> {
  checkGridOptions(options);
  const pool = createWorkerPool();
  try {
    // A worker takes about as long to load as the plan takes to make, so it is started on a guess.
    const likely = await likelyFirstFramework(options);
    if (likely) pool.warm(likely).catch(() => {});
    const grid = await prepare(options);
    return await carryOut(grid, options, (plan, first) => {
      if (likely && !(first && plan.frameworks.some(({ name }) => name === likely.name))) void pool.close(likely);
      return createLocalExecutor({ ...grid, plan }, { ...options, pool }, first);
    });
  } finally {
    await pool.close();
  }
}

/** None where the cells may well use no framework. Any error is left for the plan to report. */
async function likelyFirstFramework(options: GridOptions): Promise<FrameworkEntry | undefined> {
  const { project = process.cwd(), frameworks: named, cells, replay } = options;
  if (options.pipeline !== undefined) return undefined;
  if (!named && (cells || replay !== undefined)) return undefined;
  return firstBuiltIn(project, named).catch(() => undefined);
}

/** Plans cells of the kind that the options or the replayed folder name. */
export async function prepare(options: GridOptions, askWorkers?: AskWires): Promise<PreparedGrid> {
  const recorded = options.replay === undefined ? undefined : readPlan(options.replay);
  return runKindOf(options, recorded).prepare(options, recorded, askWorkers);
}

export async function carryOut(
  grid: PreparedGrid,
  options: GridOptions,
  createExecutor: (plan: Plan, first: RunId | undefined) => Promise<Executor>,
): Promise<GridResult> {
  const { onNote = () => {}, onProgress = () => {} } = options;
  await checkBaseline(options);
  const budget = createBudget(grid.plan, options.maxCost);
  const folder = openGridFolder(grid.plan, options);
  const { dir, plan } = folder;
  const kind = runKindOf(plan);
  try {
    if (folder.resumed) dropRuns(folder, await kind.outdated(folder, grid, options), options);
    if (kind.fingerprint) folder.beginWith(kind.fingerprint(plan, dir, options));
    const causes = createCauses(plan, onNote);
    const { pending, total } = runsLeft(folder, options, (attempts) => {
      for (const trace of attempts) budget.charge(trace);
      causes.inherit(attempts);
    });
    let done = total - pending.length;
    let written = 0;
    const executor = await createExecutor(plan, pending[0]?.run);
    const stopped = await runSchedule({
      pending,
      executor,
      concurrency: options.concurrency ?? kind.concurrency ?? CONCURRENCY[options.endpoint ? 'endpoint' : 'scripted'],
      signal: options.signal,
      replays: options.replay !== undefined,
      mayStart: () => !budget.exhausted(),
      attemptsOf: (run) => readAttempts(dir, run),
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

    if (!stopped) return await concludeGrid(dir, options);
    // What stopped the grid, a full disk say, may stop the ledger too, and it is the first cause that helps.
    const result = await concludeGrid(dir, { ...options, updateBaseline: false }).catch(() => undefined);
    if (result?.report.result !== 'fail' || !isOutage(stopped)) throw stopped;
    // A finding outranks what could not be measured.
    onNote(`Stopped early. ${stopped.message}`);
    return result;
  } finally {
    folder.release();
  }
}
