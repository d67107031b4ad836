import { counted } from '../base/printable.js';
import { refusalsOnReceipt } from '../gate/refusals.js';
import type { SignOffDecision } from '../gate/signing/sign-off.js';
import type { Receipt } from '../gate/types.js';

export function describeReceipt(receipt: Receipt): string[] {
  const { verdict, issuedAt, digests, controls } = receipt;
  const refusals = refusalsOnReceipt(receipt);
  return [
    row('verdict', verdict),
    row('artifact', `sha256 ${digests.artifact}`),
    row('issued', issuedAt),
    row(
      'controls',
      controls.ranAt === null ? 'none ran' : `${counted(controls.count, 'control')} at ${controls.ranAt}`,
    ),
    ...(refusals.length === 0 ? [row('delivery', 'no guard refused')] : []),
    ...refusals.map(({ guard, reason }) => row('delivery', `refused by ${guard}: ${reason}`)),
  ];
}

/** `standing` comes first, so that no name or note can pose as it. */
export function describeSignOff({ name, decision, note }: SignOffDecision, standing?: string): string {
  const said = `${decision === 'approve' ? 'approved' : 'rejected'} by ${name}${note ? `: ${note}` : ''}`;
  return row('sign-off', standing ? `(${standing}) ${said}` : said);
}

function row(label: string, text: string): string {
  return `  ${label.padEnd(10)}${text}`;
}
