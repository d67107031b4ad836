import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { MustfailError, messageOf } from '../../base/error.js';
import { printable } from '../../base/printable.js';
import { refusalsOnReceipt } from '../../gate/admit.js';
import { checkReceipt } from '../../gate/signing/receipt.js';
import type { Receipt, Refusal, SignOffPolicy } from '../../gate/types.js';
import { Exit } from '../exit.js';
import { print, printJson } from '../output.js';
import { describeReceipt, describeSignOff } from './describe.js';
import { readPublicKeyFile, readSignedFile } from './files.js';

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
