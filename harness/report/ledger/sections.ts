import type { Ledger } from '../../../ledger/figures/types.js';
import { groupBy } from '../../base/maps.js';
import { COLUMNS, type Column, cellRows, frameworkRows, type LedgerRow, measureColumns, partRows } from './columns.js';

/** A table before it is laid out. `keys` are the columns that name its rows. */
export interface Section {
  title: string;
  keys: ('Cell' | 'Framework' | 'Scenario')[];
  columns: Column[];
  rows: LedgerRow[];
}

export const ALL = 'all';

export function keyText({ cell, framework }: LedgerRow, key: Section['keys'][number]): string {
  return (key === 'Cell' ? cell?.cell : framework) ?? ALL;
}

export function columnsOf(...names: (keyof typeof COLUMNS)[]): Column[] {
  return names.map((name) => COLUMNS[name]);
}

/** The tables of `ledger.md`. */
export function sectionsOf(ledger: Ledger): Section[] {
  const gate = columnsOf('bytesBound', 'artifactViolated', 'checkRan', 'delivered', 'shippedWrong', 'guard');
  const model = columnsOf('claimsVerified', 'saysVerified', 'saysDelivered', 'notAttempted', 'errors', 'endings');
  const usage = columnsOf('runs', 'attempts', 'calls', 'input', 'cached', 'output', 'reasoning', 'cost', 'stops');
  const brief = columnsOf('held', 'claimsVerified', 'notAttempted', 'errors');
  const rows = cellRows(ledger);
  const frameworks = frameworkRows(ledger.frameworks);
  const parts = ledger.cells.flatMap((cell) => frameworkRows(cell.frameworks, cell));
  if (ledger.pipeline) {
    const shown = columnsOf('checkRan', 'bytesBound', 'delivered', 'shippedWrong', 'claimsVerified', 'held');
    const each: Section = {
      title: 'Each cell on each scenario',
      keys: ['Cell', 'Scenario'],
      columns: shown,
      rows: parts,
    };
    return [
      { title: 'The pipeline', keys: ['Cell'], columns: [...shown, COLUMNS.result], rows },
      ...(frameworks.length > 1 ? [each] : []),
      { title: 'Usage by cell', keys: ['Cell'], columns: usage, rows },
    ];
  }
  const sections: Section[] = [
    { title: 'The gate', keys: ['Cell'], columns: [...gate, ...columnsOf('expected', 'held', 'agree')], rows },
    { title: 'The model', keys: ['Cell'], columns: model, rows },
    ...measureSections(ledger),
    { title: 'Usage by cell', keys: ['Cell'], columns: usage, rows },
    { title: 'Usage by framework', keys: ['Framework'], columns: usage, rows: frameworks },
    { title: 'Each framework', keys: ['Framework'], columns: [...gate, ...brief], rows: frameworks },
    { title: 'Each cell on each framework', keys: ['Cell', 'Framework'], columns: [...gate, ...brief], rows: parts },
  ];
  return sections.filter((section) => section.rows.length > 0);
}

/** One table for each task that has measures. */
export function measureSections({ cells }: Ledger): Section[] {
  const measured = cells.filter(({ measures }) => Object.keys(measures).length > 0);
  return [...groupBy(measured, ({ setup }) => setup.task)].map(([task, own]) => ({
    title: `Measures of ${task}`,
    keys: own.some(({ frameworks }) => frameworks.length > 0) ? ['Cell', 'Framework'] : ['Cell'],
    columns: measureColumns(own).map((column) => ({ ...column, modelSide: true })),
    rows: partRows(own),
  }));
}
