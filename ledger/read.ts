import { MustfailError } from '../harness/base/error.js';
import { isObject } from '../harness/base/json.js';
import { checkStored } from '../harness/base/stored.js';
import { DERIVATION } from './figures/book.js';
import type { Ledger } from './figures/types.js';
import { parseStored } from './stored-file.js';

/** Whether a later release wrote this ledger, which is no fault of the evidence. */
export function isNewer(value: unknown): boolean {
  return isObject(value) && (Number(value.format) > 1 || Number(value.derivation) > DERIVATION);
}

export function parseLedger(text: string, file: string): Ledger {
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
