import { counted } from '../../base/printable.js';
import type { Findings } from './types.js';

export function assertionCountGuard({ spec, answer }: Findings): string | null {
  if (answer?.verdict !== 'pass') return null;
  const assertions = answer.assertions ?? 0;
  if (assertions >= spec.clauses.length) return null;
  return `The verifier reports ${counted(assertions, 'assertion')} for ${counted(spec.clauses.length, 'clause')}.`;
}
