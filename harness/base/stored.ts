import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Ajv, type ValidateFunction } from 'ajv';
import { MustfailError } from './error.js';
import { isObject } from './json.js';
import { packageRoot } from './package.js';

let ajv: Ajv | undefined;

/** Compiles `schemas/<name>.json` on first use, with the sibling files that it refers to. */
function validatorOf(name: string): ValidateFunction {
  ajv ??= new Ajv({ strict: false, discriminator: true, validateSchema: false, code: { optimize: false } });
  addSchema(ajv, `${name}.json`);
  return ajv.getSchema(`${name}.json`) as ValidateFunction;
}

const added = new Set<string>();

function addSchema(to: Ajv, file: string): void {
  if (added.has(file)) return;
  added.add(file);
  const text = readFileSync(join(packageRoot, 'schemas', file), 'utf8');
  to.addSchema(JSON.parse(text), file);
  for (const [, sibling] of text.matchAll(/"\$ref": "([\w-]+\.json)/g)) addSchema(to, sibling as string);
}

/** Checks a stored value against `schemas/<name>.json`. `place` names the file, and the line if it has many values. */
export function checkStored<T>(name: string, value: unknown, place: string, newestFormat = 1): T {
  if (isObject(value) && typeof value.format === 'number' && value.format > newestFormat) {
    throw new MustfailError(
      'format',
      `${place} is in ${name} format ${value.format}, and this release reads up to format ${newestFormat}. Upgrade mustfail.`,
    );
  }
  const validate = validatorOf(name);
  if (validate(value)) return value as T;
  const error = validate.errors?.[0];
  throw new MustfailError(
    'format',
    `${place} is not a valid ${name}: ${error?.instancePath || 'it'} ${error?.message}.`,
  );
}
