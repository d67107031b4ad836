import { groupBy } from '../../harness/base/maps.js';
import type { Ledger } from '../figures/types.js';
import { COLUMNS, type Column, type LedgerRow, measureColumns, partRows } from './columns.js';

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

export function usageSection(key: 'Cell' | 'Framework', rows: LedgerRow[]): Section {
  const columns = columnsOf('runs', 'attempts', 'calls', 'input', 'cached', 'output', 'reasoning', 'cost', 'stops');
  return { title: `Usage by ${key.toLowerCase()}`, keys: [key], columns, rows };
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
