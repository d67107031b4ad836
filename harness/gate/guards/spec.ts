import type { CheckName } from '../../spec/types.js';
import type { Guard } from './types.js';

export const namedSpec: Guard = {
  blamesVerifier: true,
  atVerification({ spec, answer }) {
    if (!answer) return null;
    const declared = spell(spec.check);
    if (!answer.check) return `The verifier names no check; the declared one is ${declared}.`;
    const named = spell(answer.check);
    return named === declared ? null : `The verifier names the check ${named}; the declared one is ${declared}.`;
  },
};

/** Version 1 and version "1" are the same, and inputs have no order. */
function spell({ id, version, inputs }: CheckName): string {
  return `${JSON.stringify(id)} version ${version} with inputs ${JSON.stringify(inputs.toSorted())}`;
}
