import { dirname } from 'node:path';
import { MustfailError } from '../base/error.js';
import { importFile } from '../base/import-file.js';
import { isObject } from '../base/json.js';
import { readTextFile } from '../base/text-file.js';
import { resolveSpec } from './definition/resolve.js';
import { MAX_SPEC_BYTES } from './limits.js';
import type { Spec } from './types.js';

/** Reads a spec from YAML or JSON, or from a TypeScript or JavaScript module that exports one. */
export async function loadSpec(file: string): Promise<Spec> {
  const text = readTextFile(file, { maxBytes: MAX_SPEC_BYTES });
  if (/\.[cm]?[jt]s$/i.test(file)) return importSpec(file);
  const { parseDocument } = await import('./definition/document.js');
  const { value, lineOf } = parseDocument(text, file);
  return resolveSpec(value, { folder: dirname(file), placeOf: (path) => `${file}:${lineOf(path)}` });
}

export function isSpec(value: unknown): value is Spec {
  return isObject(value) && typeof value.digest === 'string' && typeof (value.violations as unknown) === 'function';
}

async function importSpec(file: string): Promise<Spec> {
  const exported = await importFile(file).catch((error: MustfailError) => {
    // An error from `defineSpec` already names the file and the line.
    throw error.cause instanceof Error && error.cause.name === 'MustfailError'
      ? new MustfailError('input', error.cause.message, { cause: error.cause })
      : error;
  });
  if (isSpec(exported.default)) return exported.default;
  const [spec, ...others] = new Set(Object.values(exported).filter(isSpec));
  if (spec && others.length === 0) return spec;
  const problem = spec ? 'exports several specs' : 'exports no spec';
  throw new MustfailError('input', `${file} ${problem}. Write: export default defineSpec({ ... })`);
}
