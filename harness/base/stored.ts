import { createRequire } from 'node:module';
import type { ValidateFunction } from 'ajv';
import { MustfailError } from './error.js';
import { isObject } from './json.js';
import { builtFile } from './package.js';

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

const require = createRequire(import.meta.url);
const validators = new Map<string, ValidateFunction>();

/** What the build compiled from `schemas/<name>.json`, or from a meta-schema such as `draft-07`. */
export function compiledSchema(name: string): ValidateFunction {
  let validate = validators.get(name);
  if (!validate) {
    validate = require(builtFile(`validators/${name}.cjs`)) as ValidateFunction;
    validators.set(name, validate);
  }
  return validate;
}
