import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { tryParse } from '../harness/base/json.js';
import { writeWhole } from '../harness/base/write-file.js';
import { renderMarkdown } from '../harness/report/ledger/markdown.js';
import type { Ledger } from './figures/types.js';
import { isSigned, removeSignature, writeSignature } from './signature.js';
import { readStored, storedJson } from './stored-file.js';

/** Writes `ledger.json`, `ledger.md` and, given a key, the signature. An earlier one stays only while it still holds. */
export function writeLedger(dir: string, ledger: Ledger, { privateKey }: { privateKey?: string } = {}): void {
  const file = join(dir, 'ledger.json');
  const text = storedJson(ledger);
  if (isSigned(dir) && !isDeepStrictEqual(tryParse(readStored(file) ?? ''), JSON.parse(text))) removeSignature(dir);
  writeWhole(file, text);
  writeWhole(join(dir, 'ledger.md'), renderMarkdown(ledger));
  if (privateKey !== undefined) writeSignature(dir, ledger, privateKey);
}

/** For a folder that is about to gain a trace. If the command were killed, the old ledger would make that look like an edit. */
export function removeLedger(dir: string): void {
  for (const name of ['ledger.json', 'ledger.md']) rmSync(join(dir, name), { force: true });
  removeSignature(dir);
}
