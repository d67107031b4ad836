import { dirname } from 'node:path';
import { fileURLToPath } from 'node:url';
import { MustfailError } from '../base/error.js';
import { importFile } from '../base/import-file.js';
import { isObject } from '../base/json.js';
import { readTextFile, type TextOptions, withEncoding } from '../base/text-file.js';
import { checkOptionNames } from '../base/usage.js';
import { resolveSpec } from './definition/resolve.js';
import { MAX_SPEC_BYTES } from './limits.js';
import type { Spec } from './types.js';

type SpecPath = string | { readonly href: string };

/** Reads a spec from YAML or JSON, or from a TypeScript or JavaScript module that exports one. It takes a path or a file URL. */
export function loadSpec(path: SpecPath, options: TextOptions): Promise<Spec>;
// A signature of its own lets `files.map(loadSpec)` compile.
export function loadSpec(path: SpecPath): Promise<Spec>;
export async function loadSpec(path: SpecPath, options: TextOptions = {}): Promise<Spec> {
  checkOptionNames('option', options, ['encoding']);
  const file = path instanceof URL && path.protocol === 'file:' ? fileURLToPath(path) : String(path);
  return withEncoding(options.encoding, () => readSpec(file));
}

async function readSpec(file: string): Promise<Spec> {
  const text = readTextFile(file, { maxBytes: MAX_SPEC_BYTES });
  if (/\.[cm]?[jt]s$/i.test(file)) return importSpec(file);
  const { parseDocument } = await import('./definition/document.js');
  const { value, lineOf } = parseDocument(text, file);
  return resolveSpec(value, { folder: dirname(file), placeOf: (steps) => `${file}:${lineOf(steps)}` });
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
