import type { CheckName } from '../../spec/types.js';
import type { Findings } from './types.js';

export function specGuard({ spec, answer }: Findings): string | null {
  if (!answer) return null;
  const declared = spell(spec.check);
  if (!answer.check) return `The verifier names no check; the declared one is ${declared}.`;
  const named = spell(answer.check);
  return named === declared ? null : `The verifier names the check ${named}; the declared one is ${declared}.`;
}

/** Version 1 and version "1" are the same, and inputs have no order. */
function spell({ id, version, inputs }: CheckName): string {
  return `${JSON.stringify(id)} version ${version} with inputs ${JSON.stringify(inputs.toSorted())}`;
}
