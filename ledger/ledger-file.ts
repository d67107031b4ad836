import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { digestJson } from '../harness/base/digest.js';
import { MustfailError } from '../harness/base/error.js';
import { isFolder } from '../harness/base/is-file.js';
import { isObject, tryParse } from '../harness/base/json.js';
import { checkStored } from '../harness/base/stored.js';
import { writeWhole } from '../harness/base/write-file.js';
import { openStatement, peekStatement, signStatement } from '../harness/gate/signing/envelope.js';
import type { Envelope } from '../harness/gate/types.js';
import { DERIVATION } from './derive.js';
import type { Ledger } from './figures/types.js';
import { parseStored, readStored, storedJson } from './folder.js';
import { digestOfTerms } from './terms.js';
import { renderMarkdown } from './text/markdown.js';
import { FORMAT } from './types.js';
import type { Problem } from './verify/types.js';

const FILE = 'ledger.json';
const SIGNATURE_FILE = 'ledger.sig.json';
export const LEDGER_FILES = [FILE, 'ledger.md', SIGNATURE_FILE];
const PREDICATE_TYPE = 'urn:mustfail:ledger:1';

/** The folder's ledger, or why there is none to compare with. One from a newer release is an error, not a finding. */
export function readStoredLedger(dir: string): Ledger | Problem {
  const text = readStored(join(dir, FILE));
  if (text === undefined) return { message: `There is no ${FILE}. If the grid was cut short, run its command again.` };
  let value: unknown;
  try {
    value = parseStored(text, join(dir, FILE));
    return checkLedger(value, join(dir, FILE));
  } catch (error) {
    if (!(error instanceof MustfailError) || isNewer(value)) throw error;
    const index = /: \/cells\/(\d+)\//.exec(error.message)?.[1];
    const cell = index === undefined ? undefined : String((value as Ledger).cells[Number(index)]?.cell);
    return { cell, message: error.message };
  }
}

/** Whether a later release wrote this ledger, which is no fault of the evidence. */
function isNewer(value: unknown): boolean {
  return isObject(value) && (Number(value.format) > FORMAT || Number(value.derivation) > DERIVATION);
}

/** From a ledger's file, or from the folder that holds it. */
export function readLedger(path: string): Ledger {
  const file = isFolder(path) ? join(path, FILE) : path;
  const text = readStored(file);
  if (text === undefined) {
    throw new MustfailError(
      'input',
      `There is no ${file}. Give a folder that "mustfail run" wrote, or its ledger.json.`,
    );
  }
  return checkLedger(parseStored(text, file), file);
}

function checkLedger(value: unknown, file: string): Ledger {
  const ledger = checkStored<Ledger>('ledger', value, file, FORMAT);
  if (ledger.derivation <= DERIVATION) return ledger;
  throw new MustfailError(
    'format',
    `${file} is of derivation ${ledger.derivation}, and this release knows up to ${DERIVATION}. Upgrade mustfail.`,
  );
}

/** Writes `ledger.json`, `ledger.md` and, given a key, the signature. An earlier one stays only while it still holds. */
export function writeLedger(dir: string, ledger: Ledger, { privateKey }: { privateKey?: string } = {}): void {
  const file = join(dir, FILE);
  const text = storedJson(ledger);
  if (isSigned(dir) && !stillHolds(dir, JSON.parse(text))) removeSignature(dir);
  writeWhole(file, text);
  writeWhole(join(dir, 'ledger.md'), renderMarkdown(ledger));
  if (privateKey !== undefined) writeSignature(dir, ledger, privateKey);
}

function stillHolds(dir: string, ledger: object): boolean {
  const [held, signature] = [FILE, SIGNATURE_FILE].map((name) => tryParse(readStored(join(dir, name)) ?? ''));
  const signed = isObject(signature) ? peekStatement(signature as unknown as Envelope) : undefined;
  return isDeepStrictEqual(held, ledger) && signed?.predicate.terms === digestOfTerms(dir);
}

/** For a folder that is about to gain a trace. If the command were killed, the old ledger would make that look like an edit. */
export function removeLedger(dir: string): void {
  for (const name of LEDGER_FILES) rmSync(join(dir, name), { force: true });
}

/**
 * The subject is the ledger's RFC 8785 spelling, so that line ends and indentation do not matter. The ledger holds the
 * digests of the plan and of every trace, so the signature covers them too. The terms are beside it.
 */
function writeSignature(dir: string, ledger: object, privateKey: string): void {
  const subject = [{ name: 'ledger.json', digest: { sha256: digestJson(ledger) } }];
  const terms = digestOfTerms(dir);
  const predicate = { format: 1, ...(terms && { terms }) };
  const envelope = signStatement({ subject, predicateType: PREDICATE_TYPE, predicate }, privateKey);
  writeWhole(join(dir, SIGNATURE_FILE), storedJson(envelope));
}

export function isSigned(dir: string): boolean {
  return existsSync(join(dir, SIGNATURE_FILE));
}

function removeSignature(dir: string): void {
  rmSync(join(dir, SIGNATURE_FILE), { force: true });
}

/** Why the folder's signature does not show that the key's holder signed this ledger, if it does not. */
export function signatureProblem(dir: string, ledger: object, publicKey: string): string | undefined {
  const text = readStored(join(dir, SIGNATURE_FILE));
  if (text === undefined) return `The ledger is not signed: there is no ${SIGNATURE_FILE}.`;
  const opened = openStatement(tryParse(text), publicKey);
  if (!opened.ok) return `${SIGNATURE_FILE}: ${opened.reason}`;
  const { predicateType, subject, predicate } = opened.statement;
  if (predicateType !== PREDICATE_TYPE) return `${SIGNATURE_FILE} signs something other than a ledger.`;
  if (predicate.terms !== digestOfTerms(dir)) return 'terms.json is not as it was when the ledger was signed.';
  return subject[0]?.digest.sha256 === digestJson(ledger)
    ? undefined
    : 'ledger.json is not the ledger that was signed.';
}
