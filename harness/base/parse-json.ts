import { createRequire } from 'node:module';
import type { JSONVisitor } from 'jsonc-parser';
import { MustfailError, messageOf } from './error.js';
import { tryParseExact } from './exact-json.js';
import type { Json } from './json.js';
import { pointerOf } from './pointer.js';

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
  const place = `${file}:${firstLine + repeated.linesBefore}`;
  throw new MustfailError('input', `${place}: The key at ${repeated.pointer} is given twice. Remove one of the two.`);
}

/**
 * Where valid JSON first gives one key of an object two values. Some readers take the first and some the last, so
 * such a text has no one meaning. A repeat of the very same number, word or string is harmless.
 */
export function repeatedKey(text: string): { pointer: string; linesBefore: number } | undefined {
  const open: { values: Map<string, string | undefined>; key?: string }[] = [];
  let found: ReturnType<typeof repeatedKey>;
  const onValue = (written: string | undefined, linesBefore: number, path: () => (string | number)[]): void => {
    const object = open.at(-1);
    if (object?.key === undefined) return;
    if (object.values.has(object.key) && (written === undefined || object.values.get(object.key) !== written))
      found ??= { pointer: pointerOf(path()), linesBefore };
    object.values.set(object.key, written);
    object.key = undefined;
  };
  visit(text, {
    onObjectBegin(_offset, _length, line, _column, path) {
      onValue(undefined, line, path);
      open.push({ values: new Map() });
    },
    onObjectProperty: (key) => Object.assign(open.at(-1) as object, { key }),
    onObjectEnd: () => open.pop(),
    onArrayBegin: (_offset, _length, line, _column, path) => onValue(undefined, line, path),
    onLiteralValue: (_value, offset, length, line, _column, path) =>
      onValue(text.slice(offset, offset + length), line, path),
  });
  return found;
}

/** Node gives no position for some faults. */
function linesBeforeFault(text: string): number {
  let lines: number | undefined;
  visit(text.trimEnd(), {
    onError(_code, _offset, _length, line) {
      lines ??= line;
    },
  });
  return lines ?? 0;
}

let library: typeof import('jsonc-parser') | undefined;

/** Text that nests too deeply for the library is visited as far as that, and the caller's limit refuses it by name. */
function visit(text: string, visitor: JSONVisitor): void {
  library ??= createRequire(import.meta.url)('jsonc-parser') as typeof import('jsonc-parser');
  try {
    library.visit(text, visitor, { disallowComments: true });
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
  }
}
