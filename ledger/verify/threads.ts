// Checks a large folder on several threads. They only show that nothing is wrong: one thread tells in order what is.
import { once } from 'node:events';
import { availableParallelism } from 'node:os';
import { setImmediate } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import { builtFile } from '../../harness/base/package.js';
import { openBook, type RecordedRun, recordOf, runsByCell } from '../derive.js';
import type { Ledger } from '../figures/types.js';
import { readEarlierPlans, readPlan } from '../folder.js';
import { rulesOf } from '../run/rules.js';
import type { Plan } from '../types.js';
import { watchCopies } from './checks/copies.js';
import { checkingReader } from './runs.js';
import type { Problem } from './types.js';

/** A thread takes about as long to warm up as this many runs take to check. */
const RUNS_A_THREAD = 500;
const MOST_THREADS = 4;
const RUNS_A_TURN = 50;
/** A trace is garbage soon after it is read, so a small nursery costs no time. */
const YOUNG_MB = 6;

export interface Task {
  dir: string;
  /** Shared by the threads: how many runs have been taken. */
  taken: Int32Array;
}

/** The runs that a thread took at once, from the place of the first. */
export interface Turn {
  first: number;
  recorded: (RecordedRun | undefined)[];
  /** Two traces with one mark are copies. */
  marks: string[];
}

/** The ledger, if the folder is large enough for threads and all of its traces hold. */
export async function deriveIfSound(dir: string, plan: Plan): Promise<Ledger | undefined> {
  const cells = rulesOf(plan);
  const runs = runsByCell(plan, cells);
  const count = Math.min(availableParallelism(), MOST_THREADS, Math.floor(runs.length / RUNS_A_THREAD));
  if (count < 2) return undefined;
  const [book, early, marks] = [openBook(plan, cells), new Map<number, Turn['recorded']>(), new Set<string>()];
  let [entered, hasCopy] = [0, false];
  const receive = (turn: Turn): void => {
    for (const mark of turn.marks) hasCopy ||= marks.size === marks.add(mark).size;
    early.set(turn.first, turn.recorded);
    for (let next = early.get(entered); next; next = early.get(entered)) {
      early.delete(entered);
      for (const recorded of next) book.enter((runs[entered++] as (typeof runs)[0])[0], recorded);
    }
  };
  const workerData: Task = { dir, taken: new Int32Array(new SharedArrayBuffer(4)) };
  const options = { workerData, execArgv: [], resourceLimits: { maxYoungGenerationSizeMb: YOUNG_MB } };
  const others = Array.from({ length: count - 1 }, () =>
    once(new Worker(builtFile('harness/grid/verify-thread.js'), options).on('message', receive), 'exit'),
  );
  await Promise.allSettled([checkTurns(workerData, receive), ...others]);
  return entered === runs.length && !hasCopy ? book.close() : undefined;
}

/** Takes runs until none is left. A turn in which one does not hold is not given, and ends the work of all threads. */
export async function checkTurns({ dir, taken }: Task, give: (turn: Turn) => void): Promise<void> {
  const plan = readPlan(dir);
  const runs = runsByCell(plan, rulesOf(plan));
  const [problems, marks] = [[] as Problem[], new Map<string, string>()];
  const read = checkingReader(plan, (each) => problems.push(each), readEarlierPlans(dir), watchCopies(plan, marks));
  const take = (): number => Atomics.add(taken, 0, RUNS_A_TURN);
  for (let first = take(); first < runs.length; first = await setImmediate().then(take)) {
    const recorded = runs.slice(first, first + RUNS_A_TURN).map(([run, rules]) => recordOf(dir, run, rules, read));
    if (problems.length > 0) Atomics.store(taken, 0, runs.length);
    else give({ first, recorded, marks: [...marks.keys()] });
    marks.clear();
  }
}
