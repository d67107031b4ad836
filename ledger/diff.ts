import { type Interval, wilson } from '../harness/base/wilson.js';
import type { Result } from '../harness/findings/finding.js';
import { type Comparable, type Difference, differences } from './differences.js';
import { type MovedShare, movedShares, sameShare } from './figures/shares.js';
import { type CellFigures, type Ledger, MODEL_SIDE } from './figures/types.js';
import { kindOf } from './kinds.js';

export interface ModelChange extends MovedShare {
  /** 95% interval of the later share less the earlier. If it holds 0, the change may be chance. */
  interval: Interval;
}

export interface CellChange {
  cell: string;
  /** Over the runs that verified and then asked for delivery, so that a model that skips a step moves none of these. */
  gate: MovedShare[];
  /** Over all runs. */
  model: ModelChange[];
}

export interface LedgerDiff {
  /** `fail` if a gate-side share moved, `inconclusive` if a shared cell could not be compared or none is shared. */
  result: Result;
  /** What changed in the plan. */
  plan: Difference[];
  /** The cells that moved. */
  cells: CellChange[];
  /** How many cells the ledgers share. */
  shared: number;
  /** Shared cells in which, on one side or both, no run verified and then asked for delivery. */
  unmeasured: string[];
  onlyBefore: string[];
  onlyAfter: string[];
}

/** Compares shares rather than counts, so that grids of different sizes can be compared. */
export function diffLedgers(before: Ledger, after: Ledger): LedgerDiff {
  const later = new Map(after.cells.map((cell) => [cell.cell, cell]));
  const pairs = before.cells.flatMap((cell) => (later.has(cell.cell) ? [[cell, later.get(cell.cell)] as Pair] : []));
  const shared = new Set(pairs.map(([{ cell }]) => cell));
  const cells = pairs.map(changeOf).filter(({ gate, model }) => gate.length + model.length > 0);
  const unmeasured = pairs
    .filter((pair) => !isMeasured(pair) && !pair.every((cell) => kindOf(cell).isExempt?.(cell)))
    .map(([{ cell }]) => cell);
  const only = ({ cells }: Ledger): string[] => cells.map(({ cell }) => cell).filter((cell) => !shared.has(cell));
  const open = shared.size === 0 || unmeasured.length > 0 ? 'inconclusive' : 'pass';
  return {
    result: cells.some(({ gate }) => gate.length > 0) ? 'fail' : open,
    plan: [...differences(planOf(before, shared), planOf(after, shared))],
    cells,
    shared: shared.size,
    unmeasured,
    onlyBefore: only(before),
    onlyAfter: only(after),
  };
}

type Pair = [CellFigures, CellFigures];

function isMeasured(pair: Pair): boolean {
  return pair.every(({ measured }) => measured.n > 0);
}

function changeOf([a, b]: Pair): CellChange {
  const model = [...MODEL_SIDE, 'errors' as const].flatMap((figure) => {
    const [was, is] = [a[figure], b[figure]];
    if (was === null || is === null) return [];
    const [before, after] = [
      { count: was, n: a.n },
      { count: is, n: b.n },
    ];
    return sameShare(before, after) ? [] : [{ figure, before, after, interval: newcombe(before, after) }];
  });
  return { cell: a.cell, gate: isMeasured([a, b]) ? movedShares(a.measured, b.measured) : [], model };
}

type Observed = { count: number; n: number };

/** Newcombe's hybrid score interval for the difference of two independent shares, built from their Wilson intervals. */
export function newcombe(before: Observed, after: Observed): Interval {
  const [p, q] = [before.count / before.n, after.count / after.n];
  const [a, b] = [wilson(before.count, before.n), wilson(after.count, after.n)];
  const rounded = (value: number): number => Math.round(value * 1e4) / 1e4;
  return {
    low: rounded(q - p - Math.hypot(q - b.low, a.high - p)),
    high: rounded(q - p + Math.hypot(b.high - q, p - a.low)),
  };
}

function planOf(ledger: Ledger, shared: ReadonlySet<string>): Comparable {
  const { model, seeds, maxTurns, shard, mustfail, derivation } = ledger;
  const settings = { model, seeds, maxTurns, shard, mustfail, derivation };
  const cells = ledger.cells.filter(({ cell }) => shared.has(cell));
  return {
    ...settings,
    frameworks: Object.fromEntries(ledger.frameworks.map(({ framework, versions }) => [framework, versions])),
    cells: cells.map(({ cell, setup, expects }) => ({ cell, ...setup, expects })),
  };
}
