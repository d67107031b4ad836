import { counted } from '../../base/printable.js';
import type { Guard } from './types.js';

export const assertionCount: Guard = {
  blamesVerifier: true,
  atVerification({ spec, answer }) {
    const assertions = answer?.assertions ?? 0;
    if (answer?.verdict !== 'pass' || assertions >= spec.clauses.length) return null;
    return `The verifier reports ${counted(assertions, 'assertion')} for ${counted(spec.clauses.length, 'clause')}.`;
  },
};
