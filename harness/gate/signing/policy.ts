import { MustfailError } from '../../base/error.js';
import { counted } from '../../base/printable.js';
import { checkOptionNames } from '../../base/usage.js';
import type { SignOff, SignOffPolicy } from '../types.js';
import { readPublicKey } from './keys.js';

/** Refuses a policy that nothing could meet, and one that anything would. */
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
