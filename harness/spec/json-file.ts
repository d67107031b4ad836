import { MustfailError } from '../base/error.js';
import type { Json } from '../base/json.js';
import { parseJson } from '../base/parse-json.js';
import { readTextFile } from '../base/text-file.js';
import { jsonProblem, MAX_SPEC_BYTES } from './limits.js';

export function readJsonFile(file: string): Json {
  const value = parseJson(readTextFile(file, { maxBytes: MAX_SPEC_BYTES }), file);
  const problem = jsonProblem(value);
  if (problem !== undefined) throw new MustfailError('input', `${file} cannot be used: ${problem}.`);
  return value;
}
