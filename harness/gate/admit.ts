import { messageOf } from '../base/error.js';
import { checkStored } from '../base/stored.js';
import { withAlwaysOn } from './guard-names.js';
import { hashGuard } from './guards/hash.js';
import { predicateGuard } from './guards/predicate.js';
import { receiptGuard } from './guards/receipt.js';
import { signatureGuard } from './guards/signature.js';
import type { Presentation } from './guards/types.js';
import { inOrder, refusalsOf } from './refusals.js';
import type { Receipt, Refusal } from './types.js';

const table = { receipt: receiptGuard, signature: signatureGuard, hash: hashGuard };

/** The receipt is whatever was presented as one. */
export type Delivery = Omit<Presentation, 'receipt'> & { receipt: unknown };

/** Every guard that refuses a delivery, in order, the receipt's own refusals included. */
export function refusalsOfDelivery(delivery: Delivery): Refusal[] {
  const keyed = delivery.publicKey !== undefined || delivery.signOff !== undefined;
  const guards = withAlwaysOn(keyed ? [...delivery.guards, 'signature'] : delivery.guards);
  const { receipt, reason } = readReceipt(delivery.receipt);
  if (!receipt) return [{ guard: 'receipt', reason }];
  return inOrder([...refusalsOf(table, guards, { ...delivery, guards, receipt }), ...refusalsOnReceipt(receipt)]);
}

/** The verdict is read as well as the list, so that emptying the list lets no failed artifact out. */
export function refusalsOnReceipt(receipt: Receipt): Refusal[] {
  const ofVerdict: Refusal[] =
    receipt.verdict === 'error'
      ? [{ guard: 'verifier_error', reason: 'The verifier gave no verdict on the artifact.' }]
      : refusalsOf({ predicate: predicateGuard }, ['predicate'], { answer: receipt });
  return inOrder([...receipt.refusals, ...ofVerdict]);
}

/** A copy of what was presented, if that is a receipt. */
export function readReceipt(
  presented: unknown,
): { receipt: Receipt; reason?: undefined } | { receipt: null; reason: string } {
  if (presented === null || presented === undefined) {
    return { receipt: null, reason: 'There is no receipt: the artifact has not been verified.' };
  }
  if (presented instanceof Promise) {
    return { receipt: null, reason: 'What was presented is a promise. Await gate.verify, and present its receipt.' };
  }
  try {
    return { receipt: checkStored<Receipt>('receipt', JSON.parse(JSON.stringify(presented)), 'What was presented') };
  } catch (error) {
    return { receipt: null, reason: messageOf(error) };
  }
}
