import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { digestText } from '../harness/base/digest.js';
import { openBook } from './figures/book.js';
import type { Ledger } from './figures/types.js';
import { readPlan, readTraceFiles, type TraceFile } from './folder.js';
import { plannedRuns } from './plan.js';
import { runFigures } from './run/figures.js';
import { type CellRules, rulesOf } from './run/rules.js';
import { parseTrace } from './trace-file.js';
import type { Plan, RunId, Trace } from './types.js';

export type { Ledger } from './figures/types.js';

/** Files are read synchronously, which is several times quicker, so signals and timers are given a turn now and then. */
const RUNS_A_TURN = 200;

/** Derives every figure from a folder's plan and traces. A damaged trace is an error; `verifyLedger` looks deeper. */
export async function deriveLedger(dir: string): Promise<Ledger> {
  const plan = readPlan(dir);
  return deriveCells(dir, plan, rulesOf(plan), (files) =>
    files.map(({ path, text }) => parseTrace(text, join(dir, path))),
  );
}

/** Turns a run's files into its attempts. A run with none is missing. */
export type ReadRun = (files: TraceFile[], run: RunId, rules: CellRules) => Trace[];

/** Holds one run's traces at a time. */
export async function deriveCells(dir: string, plan: Plan, cells: CellRules[], read: ReadRun): Promise<Ledger> {
  const book = openBook(plan, cells);
  const runs = new Map(cells.map(({ cell }): [string, RunId[]] => [cell.name, []]));
  for (const run of plannedRuns(plan)) runs.get(run.cell)?.push(run);

  let done = 0;
  for (const rules of cells) {
    for (const run of runs.get(rules.cell.name) ?? []) {
      const files = readTraceFiles(dir, run);
      const attempts = read(files, run, rules);
      const traces = files.map(({ text }) => digestText(text));
      book.enter(run, attempts.length > 0 ? { figures: runFigures(rules, attempts), traces } : undefined);
      if (++done % RUNS_A_TURN === 0) await setImmediate();
    }
  }
  return book.close();
}
