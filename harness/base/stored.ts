import { compiledSchema } from './compiled.js';
import { MustfailError } from './error.js';
import { isObject } from './json.js';

/** Checks a stored value against `schemas/<name>.json`. `place` names the file, and the line if it has many values. */
export function checkStored<T>(name: string, value: unknown, place: string, newestFormat = 1): T {
  if (isObject(value) && typeof value.format === 'number' && value.format > newestFormat) {
    throw new MustfailError(
      'format',
      `${place} is in ${name} format ${value.format}, and this release reads up to format ${newestFormat}. Upgrade mustfail.`,
    );
  }
  const validate = compiledSchema(name);
  if (validate(value)) return value as T;
  const error = validate.errors?.[0];
  throw new MustfailError(
    'format',
    `${place} is not a valid ${name}: ${error?.instancePath || 'it'} ${error?.message}.`,
  );
}
