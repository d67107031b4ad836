import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { canonicalJson, digestText } from '../base/digest.js';
import { tryParse } from '../base/json.js';
import { counted } from '../base/printable.js';
import { writeWhole } from '../base/write-file.js';
import { checkReceipt, receiptOf } from '../gate/signing/receipt.js';
import type { Receipt } from '../gate/types.js';
import type { Verified, VerifyRequest } from './types.js';

/** Where a folder keeps a receipt and the two texts that it binds. */
export type ReceiptFiles = Record<'artifact' | 'context' | 'receipt', string>;

export const DELIBERATION_FILES: ReceiptFiles = {
  artifact: 'record.json',
  context: 'context.json',
  receipt: 'receipt.json',
};

export function claimFiles(number: string): ReceiptFiles {
  const file = (part: string): string => `receipts/${number}.${part}.json`;
  return { artifact: file('artifact'), context: file('context'), receipt: file('receipt') };
}

/** Stores the very bytes whose digests are on the receipt, and then the receipt. */
export function writeReceipt(
  dir: string,
  files: ReceiptFiles,
  parts: { artifact: object; context: object; receipt: Receipt },
): void {
  writeWhole(join(dir, files.artifact), canonicalJson(parts.artifact));
  writeWhole(join(dir, files.context), canonicalJson(parts.context));
  writeWhole(join(dir, files.receipt), `${JSON.stringify(parts.receipt, null, 2)}\n`);
}

export function verifyDeliberationFolder(dir: string, request: VerifyRequest): Verified {
  return verifyReceipts(dir, [DELIBERATION_FILES], request, 'recording.jsonl');
}

/** Claims are numbered from 1, so a gap shows that one was removed. */
export function verifyClaimsFolder(dir: string, request: VerifyRequest): Verified {
  const numbers = readdirSync(join(dir, 'receipts')).flatMap((name) => /^\d{1,6}(?=\.)/.exec(name) ?? []);
  const last = numbers.sort().at(-1) ?? '1';
  const all = Array.from({ length: Number(last) }, (_, index) => claimFiles(`${index + 1}`.padStart(last.length, '0')));
  return verifyReceipts(dir, all, request, 'claims.csv and recording.jsonl');
}

function verifyReceipts(dir: string, all: ReceiptFiles[], { publicKey }: VerifyRequest, unchecked: string): Verified {
  const problemsOf = (files: ReceiptFiles): string[] => {
    const lost = Object.values(files).filter((file) => !existsSync(join(dir, file)));
    if (lost.length > 0) return lost.map((file) => `${file} is missing.`);
    const read = (part: keyof ReceiptFiles): string => readFileSync(join(dir, files[part]), 'utf8');
    const receipt = receiptOf(tryParse(read('receipt')), join(dir, files.receipt));
    const changed = (['artifact', 'context'] as const).filter(
      (part) => digestText(read(part)) !== receipt.digests[part],
    );
    const signed = publicKey === undefined ? undefined : checkReceipt(receipt, { publicKey });
    return [
      ...changed.map((part) => `${files[part]} is not the text that ${files.receipt} binds.`),
      ...(signed && !signed.ok ? [`${files.receipt}: ${signed.reason}`] : []),
    ];
  };
  const unsigned = publicKey === undefined ? ' Without --key, neither is the verdict on a receipt.' : '';
  return {
    findings: all.flatMap(problemsOf).map((message) => ({ message })),
    notes: [`Not checked: ${unchecked}.${unsigned}`],
    shown: `the stored texts match the digests on ${counted(all.length, 'receipt')}`,
  };
}
