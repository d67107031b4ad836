import { isDeepStrictEqual } from 'node:util';
import { MustfailError, messageOf } from '../../base/error.js';
import { isObject } from '../../base/json.js';
import { checkStored } from '../../base/stored.js';
import { checkOptionNames } from '../../base/usage.js';
import { type Envelope, RECEIPT_FORMAT, type Receipt, type SignOff, type SignOffPolicy } from '../types.js';
import type { Checked } from './envelope.js';
import { openStatement, peekStatement, signStatement } from './envelope.js';
import { publicHalfOf, readPublicKey } from './keys.js';
import { checkPolicy, makeSignOff, openSignOffs, type SignOffDecision, unmetPolicy } from './sign-off.js';

const RECEIPT_TYPE = 'urn:mustfail:receipt:1';

export type ReceiptCheck = Checked<{ receipt: Receipt; signOffs: SignOff[] }>;

/** The receipt with an envelope around the rest of it. Sign-offs of an earlier envelope do not carry over. */
export function signReceipt(receipt: Receipt, privateKey: string): Receipt {
  const body = bodyOf(receipt);
  const subject = [{ name: 'artifact', digest: { sha256: body.digests.artifact } }];
  return { ...body, envelope: signStatement({ subject, predicateType: RECEIPT_TYPE, predicate: body }, privateKey) };
}

/**
 * Whether a receipt, or its bare envelope, is just as `publicKey` signed it, with its sign-offs intact and the policy
 * met. A receipt that refuses delivery can be as genuine as one that allows it: only a gate decides on delivery.
 */
export function checkReceipt(signed: unknown, trust: { publicKey: string; signOff?: SignOffPolicy }): ReceiptCheck {
  checkOptionNames('checkReceipt option', trust, ['publicKey', 'signOff']);
  const issuer = readPublicKey(trust.publicKey, 'publicKey').pem;
  if (trust.signOff !== undefined) checkPolicy(trust.signOff);
  let receipt: Receipt;
  try {
    receipt = receiptOf(signed, 'What was presented');
  } catch (error) {
    return { ok: false, reason: messageOf(error) };
  }
  if (!receipt.envelope) return { ok: false, reason: 'The receipt is not signed.' };
  const opened = openStatement(receipt.envelope, issuer);
  if (!opened.ok) return opened;
  const { predicateType, predicate } = opened.statement;
  if (predicateType !== RECEIPT_TYPE) return { ok: false, reason: 'What was signed is not a receipt.' };
  if (!isDeepStrictEqual(bodyOf(receipt), predicate)) {
    return { ok: false, reason: 'The receipt differs from the one that was signed.' };
  }
  const added = openSignOffs(receipt.signOffs ?? [], receipt.envelope);
  if (!added.ok) return added;
  const unmet = trust.signOff && unmetPolicy(trust.signOff, added.signOffs, issuer);
  return unmet ? { ok: false, reason: unmet } : { ok: true, receipt, signOffs: added.signOffs };
}

/** The receipt with one more sign-off. Its signed bytes stay as they are. */
export function signOffReceipt(signed: Receipt | Envelope, decision: SignOffDecision, privateKey: string): Receipt {
  const receipt = receiptOf(signed, 'What was presented');
  const { envelope, signOffs = [] } = receipt;
  if (!envelope) throw new MustfailError('input', 'The receipt is not signed. Give its gate a privateKey.');
  // A sign-off binds the envelope, so what the person read must be what the envelope holds.
  if (!isDeepStrictEqual(bodyOf(receipt), peekStatement(envelope)?.predicate)) {
    throw new MustfailError('input', 'The receipt differs from the one that was signed. Get it again from its gate.');
  }
  if (openStatement(envelope, publicHalfOf(privateKey)).ok) {
    throw new MustfailError('input', 'This key issued the receipt, so it cannot sign it off. Use a key of your own.');
  }
  return { ...receipt, signOffs: [...signOffs, makeSignOff(envelope, decision, privateKey)] };
}

/** A copy of a receipt, or the receipt that a bare envelope holds. Only its shape is checked. */
export function receiptOf(signed: unknown, place: string): Receipt {
  const copy: unknown = JSON.parse(JSON.stringify(signed ?? null));
  if (!isObject(copy) || !('payloadType' in copy)) return checkStored<Receipt>('receipt', copy, place, RECEIPT_FORMAT);
  const envelope = checkStored<Envelope>('envelope', copy, place);
  return checkStored<Receipt>('receipt', { ...peekStatement(envelope)?.predicate, envelope }, place, RECEIPT_FORMAT);
}

function bodyOf({ envelope: _envelope, signOffs: _signOffs, ...body }: Receipt): Receipt {
  return body;
}
