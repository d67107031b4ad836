import { createRequire } from 'node:module';
import { MustfailError, messageOf } from '../../base/error.js';
import type { Json } from '../../base/json.js';
import { parseJson } from '../../base/parse-json.js';
import { readTextFile } from '../../base/text-file.js';
import { jsonProblem, MAX_YAML_ALIASES } from '../limits.js';

const require = createRequire(import.meta.url);

const MAX_SCHEMA_BYTES = 8 * 1024 * 1024;

/** Reads JSON, or YAML if the file is named so and `syntax` allows it. */
export function readDocument(file: string, maxBytes = MAX_SCHEMA_BYTES, syntax?: 'json'): Json {
  const text = readTextFile(file, { maxBytes });
  const value = !syntax && /\.ya?ml$/i.test(file) ? parseYaml(text, file) : parseJson(text, file);
  const problem = jsonProblem(value);
  if (problem !== undefined) throw new MustfailError('input', `${file} cannot be used: ${problem}.`);
  return value;
}

function parseYaml(text: string, file: string): Json {
  const { parse } = require('yaml') as typeof import('yaml');
  try {
    return parse(text, { merge: true, logLevel: 'error', maxAliasCount: MAX_YAML_ALIASES });
  } catch (cause) {
    const reason = messageOf(cause).replace(/:?\n.*/s, '');
    throw new MustfailError('input', `${file} cannot be read as YAML: ${reason}.`, { cause });
  }
}
