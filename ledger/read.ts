import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { MustfailError } from '../harness/base/error.js';
import { isObject } from '../harness/base/json.js';
import { checkStored } from '../harness/base/stored.js';
import { DERIVATION } from './figures/book.js';
import type { Ledger } from './figures/types.js';
import { parseStored, readStored } from './stored-file.js';

/** Whether a later release wrote this ledger, which is no fault of the evidence. */
export function isNewer(value: unknown): boolean {
  return isObject(value) && (Number(value.format) > 1 || Number(value.derivation) > DERIVATION);
}

/** From a ledger's file, or from the folder that holds it. */
export function readLedger(path: string): Ledger {
  const file = existsSync(path) && statSync(path).isDirectory() ? join(path, 'ledger.json') : path;
  const text = readStored(file);
  if (text === undefined) {
    throw new MustfailError(
      'input',
      `There is no ${file}. Give a folder that "mustfail run" wrote, or its ledger.json.`,
    );
  }
  return checkLedger(parseStored(text, file), file);
}

export function checkLedger(value: unknown, file: string): Ledger {
  const ledger = checkStored<Ledger>('ledger', value, file);
  if (ledger.derivation <= DERIVATION) return ledger;
  throw new MustfailError(
    'format',
    `${file} is of derivation ${ledger.derivation}, and this release knows up to ${DERIVATION}. Upgrade mustfail.`,
  );
}
