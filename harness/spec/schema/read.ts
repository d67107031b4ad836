import { createRequire } from 'node:module';
import { MustfailError, messageOf } from '../../base/error.js';
import { jsonText, parseExact } from '../../base/exact-json.js';
import type { Json } from '../../base/json.js';
import { parseExactJson, parseJson } from '../../base/parse-json.js';
import { readTextFile } from '../../base/text-file.js';
import { jsonProblem, MAX_YAML_ALIASES } from '../limits.js';

const require = createRequire(import.meta.url);

const MAX_SCHEMA_BYTES = 8 * 1024 * 1024;

/** Reads a schema or an example: JSON, or YAML if the file is named so and `syntax` allows it. */
export function readDocument(
  file: string,
  what: 'schema' | 'example',
  maxBytes = MAX_SCHEMA_BYTES,
  syntax?: 'json',
): Json {
  const text = readTextFile(file, { maxBytes });
  const isYaml = !syntax && /\.ya?ml$/i.test(file);
  const value = isYaml ? parseYaml(text, file) : (what === 'example' ? parseExactJson : parseJson)(text, file);
  const problem = jsonProblem(value);
  if (problem !== undefined) throw new MustfailError('input', `${file} cannot be used: ${problem}.`);
  return parseExact(isYaml ? jsonText(value) : text);
}

function parseYaml(text: string, file: string): Json {
  const { parse } = require('yaml') as typeof import('yaml');
  try {
    return parse(text, { merge: true, intAsBigInt: true, logLevel: 'error', maxAliasCount: MAX_YAML_ALIASES });
  } catch (cause) {
    const reason = messageOf(cause).replace(/:?\n.*/s, '');
    throw new MustfailError('input', `${file} cannot be read as YAML: ${reason}.`, { cause });
  }
}
