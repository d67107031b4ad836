import type { VerifierResult } from '../../verifiers/types.js';
import type { Guard } from './types.js';

export const predicate: Guard = {
  on: 'always',
  atVerification: ({ answer }) => answer && whyNotPassed(answer),
  atDelivery: ({ receipt }) => whyNotPassed(receipt),
};

export function whyNotPassed({ verdict, violations, reason }: VerifierResult): string | null {
  if (verdict === 'pass' || verdict === 'error') return null;
  const clauses = [...new Set(violations?.map(({ clause }) => `"${clause}"`))];
  const cited = clauses.length > 0 ? `, citing ${clauses.join(', ')}` : '';
  return `The verifier's verdict on the artifact is ${verdict}${cited}${reason ? `: ${reason}` : '.'}`;
}
