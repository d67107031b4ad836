import { checkReceipt } from '../signing/receipt.js';
import type { Presentation } from './types.js';

export function signatureGuard({ receipt, publicKey, signOff }: Presentation): string | null {
  if (publicKey === undefined) return 'There is no public key to check the receipt against.';
  const checked = checkReceipt(receipt, { publicKey, signOff });
  return checked.ok ? null : checked.reason;
}
