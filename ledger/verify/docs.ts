import { existsSync } from 'node:fs';
import { dirname, isAbsolute, join } from 'node:path';
import { MustfailError } from '../../harness/base/error.js';
import { readTextFile } from '../../harness/base/text-file.js';
import type { Ledger } from '../figures/types.js';
import { type MarkdownTable, type Marker, readMarkdown } from './markdown.js';
import { checkTable } from './table.js';
import type { Finding } from './types.js';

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
): { figures: number; findings: Finding[] } {
  const { findings, compared } = checkTable(table, ledger, file, only);
  if (compared.size === 0 && findings.length === 0 && only === undefined) {
    throw new MustfailError(
      'input',
      `${file}:${line}: The table has none of the ledger's columns. Title them as ledger.md does.`,
    );
  }
  return { figures: compared.size, findings };
}
