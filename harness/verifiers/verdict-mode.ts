import { MustfailError } from '../base/error.js';
import type { Json } from '../base/json.js';
import { unknownName } from '../base/nearest.js';
import { valueAt } from '../base/pointer.js';
import { errorResult, resultOf, shown } from './result.js';
import type { VerdictMode, VerifierResult } from './types.js';

const WORDS = ['value', 'exit', 'throws'];

export function parseVerdictMode(text: string): VerdictMode {
  if (WORDS.includes(text) || /^\/(?:[^~]|~[01])*$/.test(text)) return text as VerdictMode;
  const mend = 'To read a field, give its JSON pointer, such as /valid.';
  throw new MustfailError('usage', `${unknownName('verdict mode', String(text), WORDS)} ${mend}`);
}

/** The mode of a verifier that has no exit code. */
export function modeWithoutExit(mode: VerdictMode = 'value'): VerdictMode {
  if (parseVerdictMode(mode) !== 'exit') return mode;
  throw new MustfailError('usage', 'Only a command has an exit code. Give value, throws or a JSON pointer.');
}

/** The result in a returned or printed value: all of it, or the field that the mode points at. */
export function resultIn(value: unknown, mode: VerdictMode): VerifierResult {
  if (!mode.startsWith('/')) return resultOf(value);
  const field = valueAt(value as Json, mode);
  return field === undefined ? errorResult(`There is nothing at ${mode} in ${shown(value)}.`) : resultOf(field);
}
