import { describeControl } from './controls.js';
import type { Findings } from './types.js';

export function verifierErrorGuard({ calls }: Findings): string | null {
  const errors = calls.filter(({ assessment }) => assessment === 'error');
  const first = errors.find(({ control }) => control === null) ?? errors[0];
  if (!first) return null;
  const subject = first.control ? describeControl(first.control) : 'the artifact';
  return `The verifier gave no verdict on ${subject}: ${first.result.reason ?? 'it did not say why.'}`;
}
