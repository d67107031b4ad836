// The kinds of cell. All else in the ledger is the same for a task behind a gate and for a user's own program.

import type { CellFigures, Figures, Ledger, RunEntry } from './figures/types.js';
import { gateKind } from './gate/kind.js';
import { pipelineKind } from './pipeline/kind.js';
import type { GridFinding } from './result.js';
import type { GateOutcome } from './run/outcome.js';
import type { CellRules } from './run/rules.js';
import type { Section } from './text/sections.js';
import type { PlannedCell, Trace } from './types.js';
import type { Place } from './verify/checks/header.js';

export interface CellKind {
  name: 'gate' | 'pipeline';
  /** What the plan's `frameworks` are. */
  axis: 'framework' | 'scenario';
  /** What the runs that count have done, as words that follow "runs that". */
  counting: string;
  outcome(rules: CellRules, trace: Trace): GateOutcome;
  /** A sentence for each way in which a trace contradicts itself or its cell. */
  check(trace: Trace, rules: CellRules, place: Place): Iterable<string>;
  /** What it adds to a cell's figures. */
  figures?(cell: PlannedCell, runs: readonly RunEntry[], figures: Figures): Partial<CellFigures>;
  /** Whether the cell has nothing to try, so that it is no gap if none of its runs counts. */
  isExempt?(cell: CellFigures): boolean;
  findings(ledger: Ledger): GridFinding[];
  /** Under which a baseline lists its findings. */
  baselineName(ledger: Ledger): string;
  /** These three make `ledger.md`. The first sentence sums up, and the first section is the main table. */
  sentences(ledger: Ledger): string[];
  sections(ledger: Ledger): Section[];
  legend: string;
}

/** Of a plan, a ledger or one of their cells. A grid's cells are all of one kind. */
export function kindOf(of: { pipeline?: object }): CellKind {
  return of.pipeline ? pipelineKind : gateKind;
}
