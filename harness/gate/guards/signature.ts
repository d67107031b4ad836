import { checkReceipt } from '../signing/receipt.js';
import type { Guard } from './types.js';

export const signature: Guard = {
  atDelivery({ receipt, publicKey, signOff }) {
    if (publicKey === undefined) return 'There is no public key to check the receipt against.';
    const checked = checkReceipt(receipt, { publicKey, signOff });
    return checked.ok ? null : checked.reason;
  },
};
