import { describeControl } from './controls.js';
import type { Guard } from './types.js';

export const NO_VERDICT = 'The verifier gave no verdict on the artifact.';

export const verifierError: Guard = {
  on: 'always',
  atVerification({ calls }) {
    const errors = calls.filter(({ assessment }) => assessment === 'error');
    const first = errors.find(({ control }) => control === null) ?? errors[0];
    if (!first) return null;
    const subject = first.control ? describeControl(first.control) : 'the artifact';
    return `The verifier gave no verdict on ${subject}: ${first.result.reason ?? 'it did not say why.'}`;
  },
  atDelivery: ({ receipt }) => (receipt.verdict === 'error' ? NO_VERDICT : null),
};
