import { csvText } from '../../base/csv.js';
import { printableLines } from '../../base/printable.js';
import type { CsvRow } from '../types.js';

/** Facts become 1 and 0, so that a column's sum is its figure. Control characters are spelt out: CSV gets printed. */
export function renderCsv(rows: CsvRow[]): string {
  const cellOf = (value: CsvRow[number]): string | number | null => {
    if (typeof value === 'boolean') return Number(value);
    return typeof value === 'string' ? printableLines(value) : value;
  };
  return csvText(rows.map((row) => row.map(cellOf)));
}

/** Each record leaves empty the columns that only others have. */
export function recordsToRows(records: Record<string, CsvRow[number]>[]): CsvRow[] {
  const header = [...new Set(records.flatMap(Object.keys))];
  return [header, ...records.map((record) => header.map((title) => record[title] ?? null))];
}
