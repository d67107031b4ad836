import type { Ledger } from '../../../ledger/figures/types.js';
import { type CellKind, kindOf } from '../../../ledger/kinds.js';
import type { GridFinding } from '../../../ledger/result.js';
import type { Report } from '../../findings/finding.js';
import type { Item, Layer, Lead, Story } from '../page.js';
import { pipelineView } from '../pipeline/view.js';
import type { Paint } from '../terminal.js';
import type { CsvRow } from '../types.js';
import type { Run } from './runs.js';
import { gateView } from './view.js';

/** How the runs of one kind of cell are shown. */
export interface CellView {
  /** What a terminal shows between the headline and the baseline's lines. */
  terminal(ledger: Ledger, paint: Paint): string[];
  lead(ledger: Ledger, report: Report<GridFinding>): Omit<Lead, 'name' | 'mark' | 'headline'>;
  layers(ledger: Ledger, descriptions: ReadonlyMap<string, string>): Layer[];
  /** The header of the list of runs, and one line of it. */
  header(ledger: Ledger): string[];
  item(run: Run): Item;
  story(run: Run): Story;
  sentence(run: Run): string;
  /** The worst that went out in a run. */
  shipped(run: Run): string | undefined;
  /** A row of the CSV, by its columns. */
  fields(run: Run): Record<string, CsvRow[number]>;
}

const VIEWS: Record<CellKind['name'], CellView> = { gate: gateView, pipeline: pipelineView };

export function viewOf(of: Parameters<typeof kindOf>[0]): CellView {
  return VIEWS[kindOf(of).name];
}
