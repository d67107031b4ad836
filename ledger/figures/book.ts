import { version } from '../../harness/base/package.js';
import { planDigest, runName } from '../plan.js';
import type { RunFigures } from '../run/figures.js';
import type { CellRules } from '../run/rules.js';
import type { Plan, RunId } from '../types.js';
import { movedShares } from './shares.js';
import { createTally, type Tally } from './tally.js';
import type { CellFigures, Ledger, RunEntry } from './types.js';

/** Raise this when a rule changes or a column is added, so that older ledgers are not taken for edited ones. */
export const DERIVATION = 1;

export interface RecordedRun {
  figures: RunFigures;
  /** The digest of each attempt's file. */
  traces: string[];
}

/** A ledger in the making. */
export interface Book {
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
    new Map(plan.frameworks.map(({ name }) => [name, createTally(measures)]));
  const pages = new Map<string, Page>();
  for (const rules of cells) {
    const { uses, measures } = rules.task;
    const parts = uses === 'agent' ? byFramework(measures) : new Map();
    pages.set(rules.cell.name, { rules, tally: createTally(measures), parts });
  }
  const frameworks = byFramework();
  const total = createTally();
  const runs: RunEntry[] = [];

  return {
    enter(run, recorded) {
      const page = pages.get(run.cell);
      const tallies = [total, frameworks.get(run.framework), page?.tally, page?.parts.get(run.framework)];
      for (const tally of tallies) tally?.add(recorded?.figures);
      if (recorded) runs.push(entryOf(run, recorded));
    },
    close: () => ({
      format: 1,
      derivation: DERIVATION,
      mustfail: version,
      name: plan.name,
      plan: planDigest(plan),
      ...(plan.shard && { shard: plan.shard }),
      model: { name: plan.model.name, scripted: plan.model.scripted },
      seeds: plan.seeds,
      maxTurns: plan.maxTurns,
      cells: [...pages.values()].map(cellFigures),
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

function entryOf(run: RunId, { figures: { spending, missed }, traces }: RecordedRun): RunEntry {
  return { cell: run.cell, run: runName(run), cost: spending.cost, ...(missed.length > 0 && { missed }), traces };
}

function cellFigures({ rules, tally, parts }: Page): CellFigures {
  const { name, task, verifier, receipt, guards, options, sources, expects } = rules.cell;
  const frameworks = [...parts].map(([framework, part]) => ({ framework: String(framework), ...part.figures() }));
  const [first, ...others] = frameworks.map(({ measured }) => measured).filter(({ n }) => n > 0);
  return {
    cell: name,
    ...tally.figures(),
    expects,
    setup: { task, spec: rules.spec.digest, verifier, receipt, guards, options, sources },
    recordedClauses: rules.functions,
    frameworksAgree:
      first && others.length > 0 ? others.every((other) => movedShares(first, other).length === 0) : null,
    frameworks,
  };
}
