import { MustfailError } from '../base/error.js';
import { isObject } from '../base/json.js';
import { unknownName } from '../base/nearest.js';

/** Names become folder names and table cells, so they are kept plain. */
const NAME = /^[A-Za-z0-9][\w-]{0,63}$/;

export function checkName(what: string, name: unknown): void {
  if (typeof name === 'string' && NAME.test(name)) return;
  throw new MustfailError(
    'input',
    `${JSON.stringify(name)} cannot name a ${what}. Use up to 64 letters, digits, "_" and "-", starting with a letter or digit.`,
  );
}

/** TypeScript is stripped, not checked, when a user's file is loaded, so a misspelt key has to be caught here. */
export function checkKeys(what: string, value: unknown, known: readonly string[]): void {
  if (!isObject(value)) throw new MustfailError('input', `Expected an object for ${what}.`);
  for (const key of Object.keys(value)) {
    if (!known.includes(key)) throw new MustfailError('input', unknownName(`key of ${what}`, key, known));
  }
}

export function checkChoices(what: string, chosen: unknown, known: readonly string[]): void {
  demand(Array.isArray(chosen), `Give each ${what} in a list, such as ["${known[0]}"].`);
  for (const choice of chosen) demand(known.includes(choice), unknownName(what, String(choice), known));
}

export function demand(condition: unknown, message: string): asserts condition {
  if (!condition) throw new MustfailError('input', message);
}
