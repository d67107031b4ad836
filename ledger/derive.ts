import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { digestText } from '../harness/base/digest.js';
import { groupBy } from '../harness/base/maps.js';
import { version } from '../harness/base/package.js';
import { movedShares } from './figures/shares.js';
import { createFigureTally, type Tally } from './figures/tally.js';
import type { CellFigures, Ledger, RunEntry } from './figures/types.js';
import { parseTrace, readPlan, readTraceFiles, type TraceFile } from './folder.js';
import { kindOf } from './kinds.js';
import { planDigest, plannedRuns, runName } from './plan.js';
import { type RunFigures, runFigures } from './run/figures.js';
import { type CellRules, rulesOf } from './run/rules.js';
import type { Plan, RunId, Trace } from './types.js';
import { FORMAT } from './types.js';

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
  for (const [index, [run, rules]] of runsByCell(plan, cells).entries()) {
    book.enter(run, recordOf(dir, run, rules, read));
    if ((index + 1) % RUNS_A_TURN === 0) await setImmediate();
  }
  return book.close();
}

/** In the order of a ledger. */
export function runsByCell(plan: Plan, cells: CellRules[]): [RunId, CellRules][] {
  const runs = groupBy(plannedRuns(plan), ({ cell }) => cell);
  return cells.flatMap((rules) => (runs.get(rules.cell.name) ?? []).map((run): [RunId, CellRules] => [run, rules]));
}

export function recordOf(dir: string, run: RunId, rules: CellRules, read: ReadRun): RecordedRun | undefined {
  const files = readTraceFiles(dir, run);
  const attempts = read(files, run, rules);
  const traces = files.map(({ text }) => digestText(text));
  return attempts.length > 0 ? { figures: runFigures(rules, attempts), traces } : undefined;
}

/** Raise this when a rule changes or a column is added, so that older ledgers are not taken for edited ones. */
export const DERIVATION = 1;

export interface RecordedRun {
  figures: RunFigures;
  /** The digest of each attempt's file. */
  traces: string[];
}

/** A ledger in the making. */
interface Book {
  /** Without `recorded`, the run is missing. */
  enter(run: RunId, recorded?: RecordedRun): void;
  close(): Ledger;
}

interface Page {
  rules: CellRules;
  tally: Tally;
  parts: Map<string | null, Tally>;
}

export function openBook(plan: Plan, cells: readonly CellRules[]): Book {
  const byFramework = (measures = {}): Page['parts'] =>
    new Map(plan.frameworks.map(({ name }) => [name, createFigureTally(measures)]));
  const pages = new Map<string, Page>();
  for (const rules of cells) {
    const { uses, measures } = rules.task;
    const parts = uses === 'agent' ? byFramework(measures) : new Map();
    pages.set(rules.cell.name, { rules, tally: createFigureTally(measures), parts });
  }
  const frameworks = byFramework();
  const total = createFigureTally();
  const runs: RunEntry[] = [];

  return {
    enter(run, recorded) {
      const page = pages.get(run.cell);
      const tallies = [total, frameworks.get(run.framework), page?.tally, page?.parts.get(run.framework)];
      for (const tally of tallies) tally?.add(recorded?.figures);
      if (recorded) runs.push(entryOf(run, recorded));
    },
    close: () => ({
      format: FORMAT,
      derivation: DERIVATION,
      mustfail: version,
      name: plan.name,
      plan: planDigest(plan),
      ...(plan.shard && { shard: plan.shard }),
      ...(plan.pipeline && { pipeline: plan.pipeline }),
      model: {
        name: plan.model.name,
        scripted: plan.model.scripted,
        ...(plan.model.params && { params: plan.model.params }),
      },
      seeds: plan.seeds,
      maxTurns: plan.maxTurns,
      cells: [...pages.values()].map((page) => cellFigures(page, runs)),
      frameworks: plan.frameworks.map(({ name, versions }) => ({
        framework: name,
        versions,
        ...(frameworks.get(name) as Tally).figures(),
      })),
      total: total.figures(),
      runs,
    }),
  };
}

function entryOf(run: RunId, { figures: { spending, missed, showing, traffic }, traces }: RecordedRun): RunEntry {
  return {
    cell: run.cell,
    run: runName(run),
    cost: spending.cost,
    ...(missed.length > 0 && { missed }),
    ...(showing && { showing }),
    ...(traffic && { traffic }),
    traces,
  };
}

function cellFigures({ rules, tally, parts }: Page, runs: readonly RunEntry[]): CellFigures {
  const { name, task, verifier, receipt, guards, options, sources, expects } = rules.cell;
  const figures = tally.figures();
  const frameworks = [...parts].map(([framework, part]) => ({ framework: String(framework), ...part.figures() }));
  const [first, ...others] = frameworks.map(({ measured }) => measured).filter(({ n }) => n > 0);
  return {
    cell: name,
    ...figures,
    expects,
    setup: { task, spec: rules.spec.digest, verifier, receipt, guards, options, sources },
    recordedClauses: rules.functions,
    frameworksAgree:
      first && others.length > 0 ? others.every((other) => movedShares(first, other).length === 0) : null,
    frameworks,
    ...kindOf(rules.cell).figures?.(
      rules.cell,
      runs.filter(({ cell }) => cell === name),
      figures,
    ),
  };
}
