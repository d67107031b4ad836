import type { AnyInput } from '../../audit/request.js';
import { MustfailError } from '../../base/error.js';
import { holdsLongInteger } from '../../base/exact-json.js';
import { artifactOf } from '../../spec/bytes.js';
import type { Spec } from '../../spec/types.js';
import { VERIFIER_KINDS, verifierNamed } from '../../verifiers/kinds.js';
import type { AssessedCall } from './verdicts.js';

export function isJavaScript(input: AnyInput): boolean {
  return typeof input.verifier === 'function' || verifierNamed(input)?.kind === VERIFIER_KINDS.module;
}

/** Code that is used to `JSON.parse`, as Ajv is, takes a BigInt for no number. That is our reading, and no fault of its own. */
export function checkTakesBigInts(spec: Spec, assessed: AssessedCall[]): void {
  const given = assessed.filter(
    ({ control: { label, expect } }) => expect === 'pass' && /^(example|declared)$/.test(label),
  );
  const isLong = ({ control }: AssessedCall): boolean =>
    holdsLongInteger([artifactOf(spec, control.bytes), control.context]);
  if (!given.some(isLong) || given.some((call) => isLong(call) === (call.verdict === 'pass'))) return;
  throw new MustfailError(
    'input',
    'The verifier refuses just those examples that hold an integer too long for a number, which it gets as a BigInt. ' +
      'Make it take one, or have it read JSON.parse(call.bytes), where call is its third argument.',
  );
}
