import { firstBuiltIn } from '../../frameworks/find.js';
import { createWorkerPool } from '../../frameworks/pool.js';
import type { FrameworkEntry } from '../../frameworks/types.js';
import { deriveLedger } from '../../ledger/derive.js';
import type { Ledger } from '../../ledger/figures/types.js';
import { readAttempts, readPlan, writeTrace } from '../../ledger/folder.js';
import { kindOf } from '../../ledger/kinds.js';
import { removeLedger, writeLedger } from '../../ledger/ledger-file.js';
import { type GridFinding, reportOfLedger, scopeOf } from '../../ledger/result.js';
import { writeTerms } from '../../ledger/terms.js';
import type { Plan, RunId } from '../../ledger/types.js';
import { isOutage } from '../base/error.js';
import { checkUsage } from '../base/usage.js';
import { everythingIn, type Report } from '../findings/finding.js';
import type { Terms } from '../findings/judge.js';
import { type PreparedGrid, prepareGrid } from './1-plan.js';
import { dropRuns, openGridFolder, runsLeft } from './2-resume.js';
import { createBudget, createCauses, runSchedule } from './3-schedule.js';
import { createLocalExecutor, type Executor } from './4-attempt.js';
import { CONCURRENCY, checkGridOptions, type GridOptions } from './options.js';
import { fingerprintOfProgram, outdatedRuns } from './outdated.js';

export interface GridResult {
  /** The folder of evidence. */
  dir: string;
  ledger: Ledger;
  /** The result and the findings. */
  report: Report<GridFinding>;
}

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

/** Plans the user's own program if the options or the replayed folder name one, and otherwise cells that have a task. */
export async function prepare(...[options, askWorkers]: Parameters<typeof prepareGrid>): Promise<PreparedGrid> {
  const recorded = options.replay === undefined ? undefined : readPlan(options.replay);
  if (options.pipeline !== undefined || recorded?.pipeline) {
    return (await import('../pipeline/plan.js')).preparePipeline(options, recorded, askWorkers !== undefined);
  }
  checkUsage(options.python === undefined && options.recording === undefined, '--python needs --pipeline.');
  return prepareGrid(options, askWorkers);
}

export async function carryOut(
  grid: PreparedGrid,
  options: GridOptions,
  createExecutor: (plan: Plan, first: RunId | undefined) => Promise<Executor>,
): Promise<GridResult> {
  const { onNote = () => {}, onProgress = () => {} } = options;
  // A damaged baseline is refused before any run is paid for.
  if (options.baseline !== undefined) (await baselineFile()).readBaseline(options.baseline, options.updateBaseline);
  const budget = createBudget(grid.plan, options.maxCost);
  const folder = openGridFolder(grid.plan, options);
  const { dir, plan } = folder;
  try {
    if (folder.resumed) dropRuns(folder, await outdatedRuns(folder, grid, options), options);
    if (plan.pipeline) folder.beginWith(fingerprintOfProgram(plan, dir, options));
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
      concurrency:
        options.concurrency ?? CONCURRENCY[plan.pipeline ? 'pipeline' : options.endpoint ? 'endpoint' : 'scripted'],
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

    const conclude = async (): Promise<GridResult> => {
      const ledger = await deriveLedger(dir);
      writeLedger(dir, ledger, { privateKey: options.privateKey });
      const terms = await termsOf(ledger, { ...options, updateBaseline: options.updateBaseline && !stopped });
      writeTerms(dir, terms);
      return { dir, ledger, report: reportOfLedger(ledger, terms) };
    };
    if (!stopped) return await conclude();
    // What stopped the grid, a full disk say, may stop the ledger too, and it is the first cause that helps.
    const result = await conclude().catch(() => undefined);
    if (result?.report.result !== 'fail' || !isOutage(stopped)) throw stopped;
    // A finding outranks what could not be measured.
    onNote(`Stopped early. ${stopped.message}`);
    return result;
  } finally {
    folder.release();
  }
}

async function termsOf(
  ledger: Ledger,
  { strict, baseline: file, updateBaseline: update }: GridOptions,
): Promise<Terms> {
  if (file === undefined) return { strict };
  const { readBaseline, updateBaseline } = await baselineFile();
  const name = kindOf(ledger).baselineName(ledger);
  if (update)
    updateBaseline(file, name, { found: everythingIn(reportOfLedger(ledger, { strict })), ...scopeOf(ledger) });
  return { strict, accepted: readBaseline(file, true).get(name) };
}

/** Loaded on need, because the YAML parser would slow every start. */
function baselineFile(): Promise<typeof import('../findings/baseline.js')> {
  return import('../findings/baseline.js');
}
