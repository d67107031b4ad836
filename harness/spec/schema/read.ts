import { createRequire } from 'node:module';
import { MustfailError, messageOf } from '../../base/error.js';
import type { Json } from '../../base/json.js';
import { parseJson } from '../../base/parse-json.js';
import { readTextFile } from '../../base/text-file.js';
import { jsonProblem, MAX_YAML_ALIASES } from '../limits.js';
import { MAX_SCHEMA_BYTES } from './limits.js';

const require = createRequire(import.meta.url);

export function readDocument(file: string): Json {
  const text = readTextFile(file, { maxBytes: MAX_SCHEMA_BYTES });
  const value = /\.ya?ml$/i.test(file) ? parseYaml(text, file) : parseJson(text, file);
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
