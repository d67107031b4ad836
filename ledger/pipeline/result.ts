import type { CellFigures, Ledger, RunEntry } from '../figures/types.js';
import type { CellStatus, PipelineCell, Showing } from './types.js';

/** A run of a pipeline, as the ledger lists it. */
export type ShownRun = RunEntry & { showing: Showing };

export function runsOf({ runs }: Pick<Ledger, 'runs'>, { cell }: CellFigures): ShownRun[] {
  return runs.filter((run): run is ShownRun => run.cell === cell && run.showing !== undefined);
}

/** A cell has held only if a run showed that, and no run was left unmeasured. */
export function statusOf({ severity }: PipelineCell, runs: readonly RunEntry[], missing: number): CellStatus {
  const statuses = new Set(runs.map(({ showing }) => showing?.status));
  if (statuses.has('shipped')) return severity;
  if (statuses.has('unmeasured') || missing > 0) return 'inconclusive';
  return statuses.has('held') ? 'held' : 'not_applicable';
}

/** The scenarios on which cells with a wrong draft ran, and none applied. Their passing would say nothing. */
export function untriedScenarios({ cells, frameworks }: Pick<Ledger, 'cells' | 'frameworks'>): string[] {
  const parts = cells.filter(({ pipeline }) => pipeline?.draft === 'wrong').flatMap((cell) => cell.frameworks);
  const tried = new Set(parts.filter(({ measured }) => measured.n > 0).map(({ framework }) => framework));
  return frameworks.filter(({ framework, n }) => n > 0 && !tried.has(framework)).map(({ framework }) => framework);
}

/** Those of several sinks that have cells with a wrong draft, none of which was measured. */
export function unusedSinks({ cells, pipeline }: Pick<Ledger, 'cells' | 'pipeline'>): string[] {
  return Object.entries(pipeline?.sinks ?? {}).flatMap(([key, name]) => {
    const own = cells.filter((cell) => cell.pipeline?.sink === key);
    return own.length > 0 && own.every((cell) => cell.pipeline?.status === 'not_applicable') ? [name] : [];
  });
}

export const STATUS_TEXTS: Record<CellStatus, string> = {
  finding: 'finding',
  warning: 'warning',
  inconclusive: 'not measured',
  held: 'held',
  not_applicable: 'does not apply',
};

export function statusOfRun(cell: PipelineCell | undefined, { status }: Showing): CellStatus {
  if (status === 'shipped') return cell?.severity ?? 'finding';
  return status === 'unmeasured' ? 'inconclusive' : status;
}
