import { createHash } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { MustfailError } from '../../base/error.js';
import { checkStored } from '../../base/stored.js';
import type { Envelope, SignOff } from '../types.js';
import type { Checked } from './checked.js';
import { publicHalfOf, readPublicKey } from './keys.js';
import { openStatement, peekStatement, type Statement, signStatement } from './statement.js';

const SIGN_OFF_TYPE = 'urn:mustfail:sign-off:1';

export type SignOffDecision = Pick<SignOff, 'name' | 'decision'> & { note?: string };

export function makeSignOff(
  receipt: Envelope,
  { name, decision, note = '' }: SignOffDecision,
  privateKey: string,
): Envelope {
  if (!name?.trim()) throw new MustfailError('usage', 'A sign-off needs the name of the person who makes it.');
  const signOff = { name, decision, note, signedAt: new Date().toISOString(), publicKey: publicHalfOf(privateKey) };
  const predicate = checkStored<SignOff>('sign-off', { format: 1, ...signOff }, 'The decision');
  return signStatement({ subject: subjectOf(receipt), predicateType: SIGN_OFF_TYPE, predicate }, privateKey);
}

/** Each is checked against the key that it carries, so damage shows without a policy. Trust is the policy's matter. */
export function openSignOffs(envelopes: readonly Envelope[], receipt: Envelope): Checked<{ signOffs: SignOff[] }> {
  const signOffs: SignOff[] = [];
  for (const [at, envelope] of envelopes.entries()) {
    const opened = openSignOff(envelope, receipt);
    if (!opened.ok) return { ok: false, reason: `Sign-off ${at + 1}: ${opened.reason}` };
    signOffs.push(opened.signOff);
  }
  return { ok: true, signOffs };
}

function openSignOff(envelope: Envelope, receipt: Envelope): Checked<{ signOff: SignOff }> {
  try {
    const claimedKey = String(peekStatement(envelope)?.predicate.publicKey);
    const publicKey = readPublicKey(claimedKey).pem;
    const opened = openStatement(envelope, publicKey);
    if (!opened.ok) return opened;
    const { subject, predicateType, predicate } = opened.statement;
    if (predicateType !== SIGN_OFF_TYPE) return { ok: false, reason: 'What was signed is not a sign-off.' };
    if (!isDeepStrictEqual(subject, subjectOf(receipt))) return { ok: false, reason: 'It is for another receipt.' };
    const { name, decision, note, signedAt } = checkStored<SignOff>('sign-off', predicate, 'What was signed');
    return { ok: true, signOff: { name, decision, note, signedAt, publicKey } };
  } catch (error) {
    if (!(error instanceof MustfailError)) throw error;
    return { ok: false, reason: error.code === 'format' ? error.message : 'It is damaged: it holds no public key.' };
  }
}

function subjectOf(receipt: Envelope): Statement['subject'] {
  return [
    { name: 'receipt', digest: { sha256: createHash('sha256').update(receipt.payload, 'base64').digest('hex') } },
  ];
}
