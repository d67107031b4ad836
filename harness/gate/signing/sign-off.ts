import { createHash } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { MustfailError } from '../../base/error.js';
import { counted } from '../../base/printable.js';
import { checkStored } from '../../base/stored.js';
import { checkOptionNames } from '../../base/usage.js';
import type { Envelope, SignOff, SignOffPolicy } from '../types.js';
import { type Checked, openStatement, peekStatement, type Statement, signStatement } from './envelope.js';
import { publicHalfOf, readPublicKey } from './keys.js';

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

/** Each is checked against the key that it carries, which shows damage. Whether to trust that key is for a policy. */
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

/** Refuses a policy that asks for no approval, or for more approvals than it has keys. */
export function checkPolicy(policy: SignOffPolicy): void {
  if (!Array.isArray(policy?.keys) || policy.keys.length === 0) {
    throw new MustfailError('usage', 'A sign-off policy needs keys: the public keys of those who may sign off.');
  }
  checkOptionNames('sign-off setting', policy, ['keys', 'approvals']);
  const { size } = keysOf(policy);
  const { approvals = 1 } = policy;
  if (!Number.isInteger(approvals) || approvals < 1 || approvals > size) {
    throw new MustfailError('usage', `With ${counted(size, 'sign-off key')}, approvals must be from 1 to ${size}.`);
  }
}

/** Why these sign-offs do not meet the policy, or `null`. */
export function unmetPolicy(policy: SignOffPolicy, signOffs: readonly SignOff[], issuer: string): string | null {
  const keys = keysOf(policy);
  const trusted = signOffs.filter(({ publicKey }) => keys.has(publicKey) && publicKey !== issuer);
  const rejection = trusted.find(({ decision }) => decision === 'reject');
  if (rejection) return `${rejection.name} rejected the receipt${rejection.note ? `: ${rejection.note}` : '.'}`;
  const { size } = new Set(trusted.map(({ publicKey }) => publicKey));
  const { approvals = 1 } = policy;
  if (size >= approvals) return null;
  const own = signOffs.some(({ publicKey }) => publicKey === issuer) ? ' The key that issued it does not count.' : '';
  return `The receipt needs ${counted(approvals, 'approval')} by a sign-off key, and has ${size}.${own}`;
}

function keysOf({ keys }: SignOffPolicy): Set<string> {
  return new Set(keys.map((key, at) => readPublicKey(key, `Sign-off key ${at + 1}`).pem));
}
