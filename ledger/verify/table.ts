import { unknownName } from '../../harness/base/nearest.js';
import { printable } from '../../harness/base/printable.js';
import { COLUMNS, type Column, measureColumns, type Row } from '../../harness/report/ledger/columns.js';
import { SCRIPTED_MARK } from '../../harness/report/ledger/markdown.js';
import { ALL } from '../../harness/report/ledger/sections.js';
import type { Ledger } from '../figures/types.js';
import type { MarkdownTable } from './markdown.js';
import type { Finding } from './types.js';

/** A column that the ledger lacks may hold words, but nothing that reads as a figure. */
const FIGURE = /\d ?\/ ?\d|\d ?%|^[$\d.,]+$/;

export interface TableCheck {
  findings: Finding[];
  /** One for each figure that was compared, made by `figureKey`. */
  compared: Set<string>;
}

export function figureKey({ cell, framework }: Row, { title }: Column): string {
  return JSON.stringify([cell?.cell, framework, title]);
}

/**
 * Compares a table's figures with the ledger's. Rows are known by their Cell and Framework columns, and figures by
 * their titles, so that order, spacing and emphasis do not matter. With `only`, other cells' rows are passed over.
 */
export function checkTable({ header, rows }: MarkdownTable, ledger: Ledger, file: string, only?: string): TableCheck {
  const titles = header.texts.map((title) => title.replace(SCRIPTED_MARK, '').toLowerCase());
  const known = [...Object.values(COLUMNS), ...measureColumns(ledger.cells)] as Column[];
  // A task's measure may be named like a fixed column, so a title in its exact case comes first.
  const columns = titles.map(
    (title, index) =>
      known.find((column) => column.title === header.texts[index]?.replace(SCRIPTED_MARK, '')) ??
      known.find((column) => column.title.toLowerCase() === title),
  );
  const keys = ['cell', 'framework'].map((key) => titles.indexOf(key));
  const check: TableCheck = { findings: [], compared: new Set() };

  for (const { line, texts } of rows) {
    const [cell, framework] = keys.map((index) => texts[index]);
    if (only !== undefined && cell !== only) continue;
    const found = (message: string): void => void check.findings.push({ cell, message: `${file}:${line}: ${message}` });
    const row = rowOf(ledger, cell, framework);
    if (typeof row === 'string') {
      found(row);
      continue;
    }
    for (const [index, column] of columns.entries()) {
      const text = texts[index] ?? '';
      if (column) {
        check.compared.add(figureKey(row, column));
        const derived = printable(column.text(row));
        const where = row.framework ? ` on ${row.framework}` : '';
        if (!says(text, derived)) found(`${column.title}${where} is "${text}", but the traces give "${derived}".`);
      } else if (!keys.includes(index) && FIGURE.test(text)) {
        found(
          unknownName(
            'column of figures',
            header.texts[index] ?? '',
            known.map(({ title }) => title),
          ),
        );
      }
    }
  }
  return check;
}

/** The row, or why there is none. */
function rowOf(ledger: Ledger, name: string | undefined, framework: string | undefined): Row | string {
  const cell = ledger.cells.find((each) => each.cell === name);
  if (!cell && name !== undefined && name !== ALL)
    return unknownName(
      'cell',
      name,
      ledger.cells.map((each) => each.cell),
    );
  const parts = (cell ?? ledger).frameworks;
  const part = parts.find((each) => each.framework === framework);
  if (part) return { cell, framework, figures: part };
  if (framework === undefined || framework === ALL) return { cell, figures: cell ?? ledger.total };
  return unknownName(
    'framework',
    framework,
    parts.map((each) => each.framework),
  );
}

/** A table may leave out what stands in brackets after a figure, and may write a dash as a hyphen. */
function says(text: string, derived: string): boolean {
  const plain = (each: string): string => each.replace(/[–—]/g, '-').replace(/\s+/g, '');
  return plain(text) === plain(derived) || plain(text) === plain(derived.replace(/ \([^()]*\)$/, ''));
}
