// The two forms that the findings of every kind of cell take.

import { counted } from '../harness/base/printable.js';
import type { CellFigures, Ledger, RunEntry } from './figures/types.js';
import { placeOf } from './plan.js';
import type { GridFinding } from './result.js';

/** Where these runs are. A baseline accepts a fault in their cells and frameworks, and in no others. */
export function shownBy(runs: readonly RunEntry[]): Pick<GridFinding, 'cells' | 'runs' | 'extent'> {
  return {
    cells: [...new Set(runs.map(({ cell }) => cell))],
    runs: runs.map(({ cell, run }) => `${cell}/${run}`),
    extent: { cells: [...new Set(runs.map(placeOf))].sort() },
  };
}

/** Something that was not measured in these cells. If there are none, nothing. */
export function gapIn(cells: readonly CellFigures[], kind: string, summary: string): GridFinding[] {
  if (cells.length === 0) return [];
  return [{ id: kind, kind, severity: 'unmeasured', summary, fault: '', cells: cells.map(({ cell }) => cell) }];
}

export function missingRuns({ cells, total }: Ledger): GridFinding[] {
  const summary = `The grid lacks ${counted(total.missing, 'run')}; the command that began it resumes it.`;
  return gapIn(
    cells.filter(({ missing }) => missing > 0),
    'missing-runs',
    summary,
  );
}
