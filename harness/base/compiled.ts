import { createRequire } from 'node:module';
import type { ValidateFunction } from 'ajv';
import { builtFile } from './package.js';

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
