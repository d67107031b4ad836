import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { MustfailError } from '../../base/error.js';
import { printable } from '../../base/printable.js';
import { writeWhole } from '../../base/write-file.js';
import { receiptOf, signOffReceipt } from '../../gate/signing/receipt.js';
import type { SignOffDecision } from '../../gate/signing/sign-off.js';
import { print, printJson } from '../output.js';
import { describeReceipt, describeSignOff } from './describe.js';
import { readPrivateKeyFile, readSignedFile } from './files.js';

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
