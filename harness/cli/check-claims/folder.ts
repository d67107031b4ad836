import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { RECORDING_FILE } from '../../../recorder/recording.js';
import { csvText } from '../../base/csv.js';
import { canonicalJson, digestJson } from '../../base/digest.js';
import { MustfailError } from '../../base/error.js';
import { printableLines } from '../../base/printable.js';
import { writeWhole } from '../../base/write-file.js';
import type { CheckedClaim } from '../../claims/types.js';
import { COLUMNS, type Entry } from './report.js';

const CSV_FILE = 'claims.csv';
const RECEIPTS = 'receipts';

function earlierResult(dir: string): string | undefined {
  return [CSV_FILE, RECEIPTS, RECORDING_FILE, 'plan.json'].find((name) => existsSync(join(dir, name)));
}

/** Earlier receipts are never overwritten: the default folder gets a new number, and a named one is refused. */
export function chooseFolder(out: string | undefined, inputs: unknown): string {
  if (out !== undefined) {
    const found = earlierResult(out);
    if (found) throw new MustfailError('usage', `${out} already holds ${found}. Give --out another folder.`);
    return out;
  }
  const first = join('mustfail-out', `check-claims-${digestJson(inputs).slice(0, 12)}`);
  let dir = first;
  for (let count = 2; earlierResult(dir); count++) dir = `${first}-${count}`;
  return dir;
}

/** Stores the very bytes that the receipt's digests cover beside it, and gives its path within the folder. */
export function writeReceipt(dir: string, checked: CheckedClaim, index: number, total: number): string {
  const stem = `${RECEIPTS}/${String(index + 1).padStart(String(total).length, '0')}`;
  writeWhole(join(dir, `${stem}.artifact.json`), canonicalJson(checked.artifact));
  writeWhole(join(dir, `${stem}.context.json`), canonicalJson(checked.context));
  writeWhole(join(dir, `${stem}.receipt.json`), `${JSON.stringify(checked.receipt, null, 2)}\n`);
  return `${stem}.receipt.json`;
}

/** Gives the file's name. Without the byte-order mark, Excel would not read it as UTF-8. */
export function writeCsv(dir: string, entries: readonly Entry[]): string {
  const shown = entries.map((entry) => ({ ...entry, verdict: entry.verdict.toUpperCase() }));
  const rows = shown.map((entry) => COLUMNS.map((column) => spelledOut(entry[column])));
  writeWhole(join(dir, CSV_FILE), `\ufeff${csvText([[...COLUMNS], ...rows])}`);
  return CSV_FILE;
}

function spelledOut(cell: string | number | null): string | number | null {
  return typeof cell === 'string' ? printableLines(cell) : cell;
}
