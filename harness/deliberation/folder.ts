import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { canonicalJson } from '../base/digest.js';
import { MustfailError } from '../base/error.js';
import { writeWhole } from '../base/write-file.js';
import type { Deliberation } from './types.js';

export const RECEIPT_FILE = 'receipt.json';
const [RECORD_FILE, CONTEXT_FILE] = ['record.json', 'context.json'];

export function refuseUsedFolder(folder: string): void {
  const taken = [RECEIPT_FILE, RECORD_FILE, CONTEXT_FILE].find((name) => existsSync(join(folder, name)));
  if (taken) throw new MustfailError('usage', `${folder} already holds a ${taken}. Give another --out, or remove it.`);
}

/** The record and the context are the very bytes whose digests are on the receipt, which is written last. */
export function writeFolder(folder: string, { record, context, receipt }: Deliberation): void {
  writeWhole(join(folder, RECORD_FILE), canonicalJson(record));
  writeWhole(join(folder, CONTEXT_FILE), canonicalJson(context));
  writeWhole(join(folder, RECEIPT_FILE), `${JSON.stringify(receipt, null, 2)}\n`);
}
