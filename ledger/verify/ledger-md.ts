import { join } from 'node:path';
import { markdownText } from '../../harness/report/ledger/markdown.js';
import { sectionsOf } from '../../harness/report/ledger/sections.js';
import { headline, sentences } from '../../harness/report/ledger/sentences.js';
import type { Ledger } from '../figures/types.js';
import { readStored } from '../stored-file.js';
import { plainText, readMarkdown } from './markdown.js';
import { checkTable, figureKey } from './table.js';
import type { Finding } from './types.js';

const FILE = 'ledger.md';

export interface MarkdownScope {
  /** The one cell that was derived. */
  only?: string;
  /** This release wrote the file, so it must hold all that this release writes. Another may word and choose differently. */
  whole: boolean;
}

export function* checkLedgerMarkdown(dir: string, ledger: Ledger, { only, whole }: MarkdownScope): Iterable<Finding> {
  const text = readStored(join(dir, FILE));
  if (text === undefined) return yield { message: `There is no ${FILE}.` };
  const checks = readMarkdown(text).tables.map((table) => checkTable(table, ledger, FILE, only));
  for (const { findings } of checks) yield* findings;
  if (!whole) return;

  for (const { title, columns, rows } of sectionsOf(ledger)) {
    for (const row of rows.filter(({ cell }) => only === undefined || cell)) {
      const lost = columns.find((column) => !checks.some(({ compared }) => compared.has(figureKey(row, column))));
      const where = row.framework ? ` on ${row.framework}` : '';
      if (lost) yield { cell: row.cell?.cell, message: `${FILE} lacks "${lost.title}"${where}, under "${title}".` };
    }
  }
  if (only !== undefined) return;
  const prose = ` ${plainText(text)} `;
  for (const sentence of [headline(ledger), ...sentences(ledger)]) {
    if (!prose.includes(` ${plainText(markdownText(sentence))} `)) {
      yield { message: `${FILE} does not say what the traces show: "${sentence}"` };
    }
  }
}
