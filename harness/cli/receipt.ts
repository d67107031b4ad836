import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { MustfailError, messageOf } from '../base/error.js';
import { isFolder } from '../base/is-file.js';
import { printable } from '../base/printable.js';
import { writeWhole } from '../base/write-file.js';
import { refusalsOnReceipt } from '../gate/refusals.js';
import { generateKeys, readPublicKey } from '../gate/signing/keys.js';
import { checkReceipt, receiptOf, signOffReceipt } from '../gate/signing/receipt.js';
import type { SignOffDecision } from '../gate/signing/sign-off.js';
import type { Receipt, Refusal, SignOffPolicy } from '../gate/types.js';
import { describeReceipt, describeSignOff } from '../report/receipt.js';
import { Exit } from './exit.js';
import { readPrivateKeyFile, readPublicKeyFile, readSignedFile } from './key-files.js';
import { print, printJson } from './output.js';

export interface KeygenFlags {
  out: string;
  json?: boolean;
}

export function keygen({ out, json }: KeygenFlags): void {
  const namesFolder = out === '' || out.endsWith('/') || isFolder(out);
  const stem = namesFolder ? join(out, 'mustfail') : out.replace(/\.(key|pub)$/, '');
  const [privateKeyFile, publicKeyFile] = [`${stem}.key`, `${stem}.pub`];
  const taken = [privateKeyFile, publicKeyFile].find((file) => existsSync(file));
  if (taken) throw new MustfailError('usage', `${taken} exists, and a key is never overwritten. Give another --out.`);

  const { privateKey, publicKey } = generateKeys();
  try {
    mkdirSync(dirname(stem), { recursive: true });
    writeFileSync(privateKeyFile, privateKey, { flag: 'wx', mode: 0o600 });
    writeFileSync(publicKeyFile, publicKey, { flag: 'wx' });
  } catch (cause) {
    throw new MustfailError('environment', `Could not write the keys: ${messageOf(cause)}.`, { cause });
  }

  if (json) printJson({ privateKeyFile, publicKeyFile, keyId: readPublicKey(publicKey).id });
  else {
    print(`${printable(privateKeyFile)} is the private key. Keep it secret, and out of version control.`);
    print(`${printable(publicKeyFile)} is the public key. Give it to whoever checks what you sign.`);
  }
}

export interface VerifyFlags {
  key: string;
  artifact?: string;
  signOffKey?: string[];
  approvals?: number;
  json?: boolean;
}

export function verify(file: string, flags: VerifyFlags): void {
  const [publicKey, policy] = [readPublicKeyFile(flags.key), policyOf(flags)];
  const digest = flags.artifact === undefined ? undefined : digestOfFile(flags.artifact);
  const checked = checkReceipt(readSignedFile(file), { publicKey, signOff: policy });
  const refusals: Refusal[] = checked.ok ? [] : [{ guard: 'signature', reason: checked.reason }];
  if (checked.ok && digest !== undefined) refusals.push(...refusalsOfBytes(checked.receipt, digest));
  const [first] = refusals;
  process.exitCode = first ? Exit.finding : Exit.held;

  const receipt = checked.ok ? checked.receipt : null;
  const signOffs = (checked.ok ? checked.signOffs : []).map((signOff) => ({
    ...signOff,
    trusted: signOff.publicKey !== publicKey && (policy?.keys.includes(signOff.publicKey) ?? false),
  }));
  if (flags.json) {
    printJson({ result: first ? 'fail' : 'pass', refusals, receipt, signOffs });
    return;
  }
  const allows = digest === undefined ? '' : ` It allows ${flags.artifact} to be delivered.`;
  const lines = [
    first ? `${file} fails the check (${first.guard}). ${first.reason}` : `${file} is signed by ${flags.key}.${allows}`,
    ...(receipt ? describeReceipt(receipt) : []),
    ...signOffs.map((each) => describeSignOff(each, `${each.trusted ? 'trusted' : 'unknown'} key, ${each.signedAt}`)),
  ];
  print(lines.map(printable).join('\n'));
}

function refusalsOfBytes(receipt: Receipt, digest: string): Refusal[] {
  const swapped: Refusal = { guard: 'hash', reason: 'The artifact is not the one on the receipt, byte for byte.' };
  return [...(digest === receipt.digests.artifact ? [] : [swapped]), ...refusalsOnReceipt(receipt)];
}

function policyOf({ signOffKey, approvals }: VerifyFlags): SignOffPolicy | undefined {
  if (signOffKey) return { keys: signOffKey.map(readPublicKeyFile), approvals };
  if (approvals === undefined) return undefined;
  throw new MustfailError('usage', '--approvals needs a --sign-off-key for each who may approve.');
}

/** Of the bytes as they are: here a changed line end or encoding is another artifact. */
function digestOfFile(file: string): string {
  try {
    return createHash('sha256').update(readFileSync(file)).digest('hex');
  } catch (cause) {
    throw new MustfailError('input', `Cannot read ${file}: ${messageOf(cause)}.`, { cause });
  }
}

export interface SignOffFlags extends SignOffDecision {
  key: string;
  out?: string;
  json?: boolean;
}

export function signOff(file: string, { key, out = file, json, ...decision }: SignOffFlags): void {
  if (resolve(out) !== resolve(file) && existsSync(out)) {
    throw new MustfailError('usage', `${out} exists. Give another --out, or none to add the sign-off to ${file}.`);
  }
  const receipt = signOffReceipt(receiptOf(readSignedFile(file), file), decision, readPrivateKeyFile(key));
  writeWhole(out, `${JSON.stringify(receipt, null, 2)}\n`);
  if (json) printJson(receipt);
  else print([`Wrote ${out}.`, ...describeReceipt(receipt), describeSignOff(decision)].map(printable).join('\n'));
}
