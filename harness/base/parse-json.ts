import { createRequire } from 'node:module';
import { MustfailError, messageOf } from './error.js';
import { repeatedKey, tryParseExact } from './exact-json.js';
import type { Json } from './json.js';

/** Parses a user's JSON. `firstLine` is the line of `file` on which `text` starts. */
export function parseJson(text: string, file: string, firstLine = 1): Json {
  try {
    return JSON.parse(text) as Json;
  } catch (cause) {
    const reason = messageOf(cause).replace(/( in JSON)? at position .*|, (\.\.\.)?".*/s, '');
    const mend = 'Look for a missing quote or bracket, a comment or a trailing comma';
    const place = `${file}:${firstLine + linesBeforeFault(text)}`;
    throw new MustfailError('input', `${place}: This is not valid JSON (${reason}). ${mend}.`, { cause });
  }
}

/** As `parseJson`, for values that a verifier will see: long integers are kept, and a key may have only one value. */
export function parseExactJson(text: string, file: string, firstLine = 1): Json {
  const rounded = parseJson(text, file, firstLine);
  const repeated = repeatedKey(text);
  // Only JSON that nests too deeply fails the second reading, and the caller's limit refuses that by name.
  if (!repeated) return tryParseExact(text) ?? rounded;
  const place = `${file}:${firstLine + text.slice(0, repeated.offset).split('\n').length - 1}`;
  throw new MustfailError('input', `${place}: The key at ${repeated.pointer} is given twice. Remove one of the two.`);
}

/** Node gives no position for some faults. */
function linesBeforeFault(text: string): number {
  const { visit }: typeof import('jsonc-parser') = createRequire(import.meta.url)('jsonc-parser');
  let lines = 0;
  try {
    const onError = (_code: number, _offset: number, _length: number, line: number): never => {
      lines = line;
      throw new Error('The first fault is the one to report.');
    };
    visit(text.trimEnd(), { onError }, { disallowComments: true });
  } catch {
    // Text that nests too deeply for the library is blamed on its first line.
  }
  return lines;
}
