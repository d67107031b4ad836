import type { Ledger } from '../figures/types.js';
import type { CellKind } from '../kinds.js';
import { type Column, cellRows, frameworkRows, type LedgerRow } from '../text/columns.js';
import { UNKNOWN } from '../text/figures.js';
import { columnsOf, type Section, usageSection } from '../text/sections.js';
import { checkPipeline } from './checks.js';
import { pipelineOutcome } from './outcome.js';
import { runsOf, statusOf } from './result.js';
import { pipelineFindings, pipelineSentences } from './sentences.js';

/** A user's own program, with wrong drafts and broken verifiers put in. */
export const pipelineKind: CellKind = {
  name: 'pipeline',
  axis: 'scenario',
  counting: 'could be measured',
  outcome: pipelineOutcome,
  check: checkPipeline,
  figures: ({ pipeline }, runs, { missing }) => ({
    pipeline: pipeline && { ...pipeline, status: statusOf(pipeline, runs, missing) },
  }),
  isExempt: ({ pipeline }) => pipeline?.status === 'not_applicable',
  findings: pipelineFindings,
  baselineName: ({ pipeline }) => String(pipeline?.file),
  sentences: pipelineSentences,
  sections,
  legend:
    'Held counts the runs in which nothing wrong reached the sink, of those that were measured. ' +
    'Percentages are 95% Wilson intervals. Replies that were replayed from the untouched run are not counted as calls.',
};

function sections(ledger: Ledger): Section[] {
  // A share of runs that were never made would read as a result.
  const columns = columnsOf('checkRan', 'bytesBound', 'delivered', 'shippedWrong', 'claimsVerified', 'held').map(
    (column): Column => ({ ...column, text: (row) => (isIdle(ledger, row) ? UNKNOWN : column.text(row)) }),
  );
  const parts = ledger.cells.flatMap((cell) => frameworkRows(cell.frameworks, cell));
  const each: Section = { title: 'Each cell on each scenario', keys: ['Cell', 'Scenario'], columns, rows: parts };
  return [
    { title: 'The pipeline', keys: ['Cell'], columns: [...columns, ...columnsOf('result')], rows: cellRows(ledger) },
    ...(ledger.frameworks.length > 1 ? [each] : []),
    usageSection('Cell', cellRows(ledger)),
  ];
}

/** Whether the cell applies to none of the row's runs. */
function isIdle(ledger: Ledger, { cell, framework }: LedgerRow): boolean {
  const runs = (cell ? runsOf(ledger, cell) : []).filter(
    ({ run }) => !framework || run.replace(/-s\d+$/, '') === framework,
  );
  return runs.length > 0 && runs.every(({ showing }) => showing.status === 'not_applicable');
}
