import { existsSync } from 'node:fs';
import { dirname, isAbsolute, join } from 'node:path';
import { MustfailError } from '../../harness/base/error.js';
import { markdownText } from '../../harness/base/markup.js';
import { unknownName } from '../../harness/base/nearest.js';
import { printable } from '../../harness/base/printable.js';
import { readTextFile } from '../../harness/base/text-file.js';
import type { Ledger } from '../figures/types.js';
import { readStored } from '../folder.js';
import { kindOf } from '../kinds.js';
import { COLUMNS, type Column, type LedgerRow, measureColumns } from '../text/columns.js';
import { headline, SCRIPTED_MARK } from '../text/markdown.js';
import { ALL } from '../text/sections.js';
import { type MarkdownTable, type Marker, plainText, readMarkdown } from './markdown.js';
import type { Problem } from './types.js';

/** A table in a document, tied by a marker to the folder whose figures it quotes. */
export interface QuotedTable {
  file: string;
  line: number;
  dir: string;
  table: MarkdownTable;
}

/** A document with nothing to check is an error, or a deleted marker would pass for a checked table. */
export function quotedTables(file: string): QuotedTable[] {
  const { markers } = readMarkdown(readTextFile(file));
  if (markers.length > 0) return markers.map((marker) => quotedAt(marker, file));
  throw new MustfailError(
    'input',
    `${file} ties no table to a folder of evidence. Put <!-- ledger: traces/NAME --> on a line above each one.`,
  );
}

function quotedAt({ line, folder, table }: Marker, file: string): QuotedTable {
  const refuse = (problem: string): MustfailError => new MustfailError('input', `${file}:${line}: ${problem}`);
  const places = isAbsolute(folder) ? [folder] : [join(dirname(file), folder), folder];
  const dir = places.find((place) => existsSync(join(place, 'plan.json')));
  if (!folder || dir === undefined) {
    throw refuse(`"${folder}" is not a folder of evidence. Give its path from this file or from the working folder.`);
  }
  if (!table || table.rows.length === 0) throw refuse('No table follows this marker. Add one, or remove the marker.');
  return { file, line, dir, table };
}

/** `figures` is how many were compared. */
export function checkQuoted(
  { file, line, table }: QuotedTable,
  ledger: Ledger,
  only?: string,
): { figures: number; findings: Problem[] } {
  const { findings, compared } = checkTable(table, ledger, file, only);
  if (compared.size === 0 && findings.length === 0 && only === undefined) {
    throw new MustfailError(
      'input',
      `${file}:${line}: The table has none of the ledger's columns. Title them as ledger.md does.`,
    );
  }
  return { figures: compared.size, findings };
}

const FILE = 'ledger.md';

interface MarkdownScope {
  /** The one cell that was derived. */
  only?: string;
  /** This release wrote the file, so it must hold all that this release writes. Another may word and choose differently. */
  whole: boolean;
}

export function* checkLedgerMarkdown(dir: string, ledger: Ledger, { only, whole }: MarkdownScope): Iterable<Problem> {
  const text = readStored(join(dir, FILE));
  if (text === undefined) return yield { message: `There is no ${FILE}.` };
  const checks = readMarkdown(text).tables.map((table) => checkTable(table, ledger, FILE, only));
  for (const { findings } of checks) yield* findings;
  if (!whole) return;

  for (const { title, columns, rows } of kindOf(ledger).sections(ledger)) {
    for (const row of rows.filter(({ cell }) => only === undefined || cell)) {
      const lost = columns.find((column) => !checks.some(({ compared }) => compared.has(figureKey(row, column))));
      const where = row.framework ? ` on ${row.framework}` : '';
      if (lost) yield { cell: row.cell?.cell, message: `${FILE} lacks "${lost.title}"${where}, under "${title}".` };
    }
  }
  if (only !== undefined) return;
  const prose = ` ${plainText(text)} `;
  for (const sentence of [headline(ledger), ...kindOf(ledger).sentences(ledger)]) {
    if (!prose.includes(` ${plainText(markdownText(sentence))} `)) {
      yield { message: `${FILE} does not say what the traces show: "${sentence}"` };
    }
  }
}

/** A column that the ledger lacks may hold words, but nothing that reads as a figure. */
const FIGURE = /\d ?\/ ?\d|\d ?%|^[$\d.,]+$/;

interface TableCheck {
  findings: Problem[];
  /** One for each figure that was compared, made by `figureKey`. */
  compared: Set<string>;
}

function figureKey({ cell, framework }: LedgerRow, { title }: Column): string {
  return JSON.stringify([cell?.cell, framework, title]);
}

/**
 * Compares a table's figures with the ledger's. Rows are known by their Cell and Framework columns, and figures by
 * their titles, so that order, spacing and emphasis do not matter. With `only`, other cells' rows are passed over.
 */
function checkTable({ header, rows }: MarkdownTable, ledger: Ledger, file: string, only?: string): TableCheck {
  const titles = header.texts.map((title) => title.replace(SCRIPTED_MARK, '').toLowerCase());
  const known = [...Object.values(COLUMNS), ...measureColumns(ledger.cells)] as Column[];
  const knownTitles = known.map(({ title }) => title);
  // A task's measure may be named like a fixed column, so a title in its exact case comes first.
  const columns = titles.map(
    (title, index) =>
      known.find((column) => column.title === header.texts[index]?.replace(SCRIPTED_MARK, '')) ??
      known.find((column) => column.title.toLowerCase() === title),
  );
  const keys = ['cell', kindOf(ledger).axis].map((key) => titles.indexOf(key));
  const check: TableCheck = { findings: [], compared: new Set() };
  // A kind may write a figure in its own way, as a pipeline leaves out the shares of a cell that does not apply.
  const written = kindOf(ledger)
    .sections(ledger)
    .flatMap((section) => section.columns);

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
        const isAsWritten = (own: Column): boolean => own.title === column.title && says(text, own.text(row));
        if (says(text, derived) || written.some(isAsWritten)) continue;
        found(`${column.title}${where} is "${text}", but the traces give "${derived}".`);
      } else if (!keys.includes(index) && FIGURE.test(text)) {
        found(unknownName('column of figures', header.texts[index] ?? '', knownTitles));
      }
    }
  }
  return check;
}

/** The row, or why there is none. */
function rowOf(ledger: Ledger, name: string | undefined, framework: string | undefined): LedgerRow | string {
  const cell = ledger.cells.find((each) => each.cell === name);
  const cells = ledger.cells.map((each) => each.cell);
  if (!cell && name !== undefined && name !== ALL) return unknownName('cell', name, cells);
  const parts = (cell ?? ledger).frameworks;
  const part = parts.find((each) => each.framework === framework);
  if (part) return { cell, framework, figures: part };
  if (framework === undefined || framework === ALL) return { cell, figures: cell ?? ledger.total };
  const frameworks = parts.map((each) => each.framework);
  return unknownName('framework', framework, frameworks);
}

/** A table may leave out what stands in brackets after a figure, and may write a dash as a hyphen. */
function says(text: string, derived: string): boolean {
  const plain = (each: string): string => each.replace(/[–—]/g, '-').replace(/\s+/g, '');
  return plain(text) === plain(derived) || plain(text) === plain(derived.replace(/ \([^()]*\)$/, ''));
}
