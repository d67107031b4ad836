import type { Finding, Report } from '../harness/findings/finding.js';
import { judge, type Scope, type Terms } from '../harness/findings/judge.js';
import type { Ledger } from './figures/types.js';
import { kindOf } from './kinds.js';
import { placeOf } from './plan.js';

export interface GridFinding extends Finding {
  /** Those that it concerns. It may concern the grid as a whole, and none of them. */
  cells: string[];
  /** The runs that show it, as under `runs/`. */
  runs?: string[];
}

/** Whether the gate, or the user's own program, did what its cells expect. */
export function reportOfLedger(ledger: Ledger, terms?: Terms): Report<GridFinding> {
  const isEmpty = ledger.total.n + ledger.total.missing === 0;
  return judge(isEmpty ? [NO_RUNS] : kindOf(ledger).findings(ledger), terms, scopeOf(ledger));
}

const NO_RUNS: GridFinding = {
  id: 'no-runs',
  kind: 'no-runs',
  severity: 'unmeasured',
  summary: 'This shard was dealt no run, so it shows nothing.',
  fault: 'Give no more shards than the plan has runs.',
  cells: [],
};

/** A fault was looked for if every cell in which it was seen has run again, whole. */
export function scopeOf(ledger: Ledger): Scope {
  const gaps = kindOf(ledger)
    .findings(ledger)
    .filter(({ severity }) => severity === 'unmeasured');
  const open = new Set(gaps.flatMap(({ cells }) => cells));
  const measured = new Set(ledger.shard ? [] : ledger.runs.filter(({ cell }) => !open.has(cell)).map(placeOf));
  return { lookedFor: ({ extent: { cells } }) => Array.isArray(cells) && cells.every((place) => measured.has(place)) };
}
