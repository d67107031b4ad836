import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { digestJson } from '../harness/base/digest.js';
import { tryParse } from '../harness/base/json.js';
import { writeWhole } from '../harness/base/write-file.js';
import { openStatement, signStatement } from '../harness/gate/signing/envelope.js';
import { readStored, storedJson } from './stored-file.js';

const FILE = 'ledger.sig.json';
const PREDICATE_TYPE = 'urn:mustfail:ledger:1';

/**
 * The subject is the ledger's RFC 8785 spelling, so that line ends and indentation do not matter. The ledger holds the
 * digests of the plan and of every trace, so the signature covers them too.
 */
export function writeSignature(dir: string, ledger: object, privateKey: string): void {
  const subject = [{ name: 'ledger.json', digest: { sha256: digestJson(ledger) } }];
  const envelope = signStatement({ subject, predicateType: PREDICATE_TYPE, predicate: { format: 1 } }, privateKey);
  writeWhole(join(dir, FILE), storedJson(envelope));
}

export function isSigned(dir: string): boolean {
  return existsSync(join(dir, FILE));
}

export function removeSignature(dir: string): void {
  rmSync(join(dir, FILE), { force: true });
}

/** Why the folder's signature does not show that the key's holder signed this ledger, if it does not. */
export function signatureProblem(dir: string, ledger: object, publicKey: string): string | undefined {
  const text = readStored(join(dir, FILE));
  if (text === undefined) return `The ledger is not signed: there is no ${FILE}.`;
  const opened = openStatement(tryParse(text), publicKey);
  if (!opened.ok) return `${FILE}: ${opened.reason}`;
  const { predicateType, subject } = opened.statement;
  if (predicateType !== PREDICATE_TYPE) return `${FILE} signs something other than a ledger.`;
  return subject[0]?.digest.sha256 === digestJson(ledger)
    ? undefined
    : 'ledger.json is not the ledger that was signed.';
}
