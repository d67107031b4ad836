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

/** A thread takes about as long to warm up as this many runs take to check. */
const RUNS_A_THREAD = 500;
const MOST_THREADS = 4;
const RUNS_A_TURN = 50;

export interface Task {
  dir: string;
  /** Shared by the threads: how many runs have been taken. */
  taken: Int32Array;
}

interface Share {
  recorded: [place: number, RecordedRun | undefined][];
  /** Two traces with one mark are copies. */
  marks: string[];
  isSound: boolean;
}

/** The ledger, if the folder is large enough for threads and all of its traces hold. */
export async function deriveIfSound(dir: string, plan: Plan): Promise<Ledger | undefined> {
  const cells = rulesOf(plan);
  const runs = runsByCell(plan, cells);
  const count = Math.min(availableParallelism(), MOST_THREADS, Math.floor(runs.length / RUNS_A_THREAD));
  if (count < 2) return undefined;
  const workerData: Task = { dir, taken: new Int32Array(new SharedArrayBuffer(4)) };
  const others = Array.from(
    { length: count - 1 },
    () => new Worker(builtFile('harness/grid/verify-thread.js'), { workerData, execArgv: [] }),
  );
  const theirs = others.map(async (thread): Promise<Share> => (await once(thread, 'message'))[0]);
  const ends = await Promise.allSettled([checkShare(workerData), ...theirs]);
  const shares = ends.flatMap((end) => (end.status === 'fulfilled' && end.value.isSound ? end.value : []));
  const marks = shares.flatMap((share) => share.marks);
  if (shares.length < count || new Set(marks).size < marks.length) return undefined;
  const [book, recorded] = [openBook(plan, cells), new Map(shares.flatMap((share) => share.recorded))];
  for (const [place, [run]] of runs.entries()) book.enter(run, recorded.get(place));
  return book.close();
}

/** Takes runs until none is left or one does not hold. */
export async function checkShare({ dir, taken }: Task): Promise<Share> {
  const plan = readPlan(dir);
  const runs = runsByCell(plan, rulesOf(plan));
  const [recorded, marks] = [[] as Share['recorded'], new Map<string, string>()];
  let isSound = true;
  const giveUp = (): void => {
    isSound = false;
    Atomics.store(taken, 0, runs.length);
  };
  const read = checkingReader(plan, giveUp, readEarlierPlans(dir), watchCopies(plan, marks));
  const take = (): number => Atomics.add(taken, 0, RUNS_A_TURN);
  for (let first = take(); first < runs.length; first = await setImmediate().then(take)) {
    for (const [index, [run, rules]] of runs.slice(first, first + RUNS_A_TURN).entries())
      recorded.push([first + index, recordOf(dir, run, rules, read)]);
  }
  return { recorded, marks: [...marks.keys()], isSound };
}
