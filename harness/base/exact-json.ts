// JSON that loses nothing. An integer whose digits a double would change is held as a BigInt, and every other number
// as a number. The public `Json` type leaves that case out, so that programs which switch on it keep compiling.
import type { Json } from './json.js';
import { pointerOf } from './pointer.js';

/** Python reads no longer integer either. */
const MAX_DIGITS = 4300;
const STRING = String.raw`"[^"\\]*(?:\\.[^"\\]*)*"`;
const STRING_OR_NUMBER = new RegExp(String.raw`${STRING}|-?\d[\d.eE+-]*`, 'g');
const TOKEN = new RegExp(String.raw`${STRING}|[{}[\],]|[^\s{}[\],:"]+`, 'g');

export function isLongInteger(value: unknown): boolean {
  return typeof value === 'bigint';
}

export function holdsLongInteger(value: unknown): boolean {
  return typeof value === 'object' && value !== null
    ? Object.values(value).some(holdsLongInteger)
    : isLongInteger(value);
}

/** The value of a number as JSON writes it. */
export function exactNumber(written: string): Json {
  const number = Number(written);
  const digits = /^(-?\d{16,})(?:\.0+)?$/.exec(written)?.[1];
  const isLong = digits !== undefined && digits.length <= MAX_DIGITS && String(number) !== digits;
  return isLong ? (BigInt(digits) as unknown as Json) : number;
}

/** As `JSON.parse`, with long integers kept. */
export function parseExact(text: string): Json {
  const rounded = JSON.parse(text) as Json;
  if (!/(?:^|[\s:,[-])\d{16}/.test(text)) return rounded;
  const mark = newMark();
  const marked = text.replace(STRING_OR_NUMBER, (token) => {
    const number = token[0] === '"' ? undefined : exactNumber(token);
    return isLongInteger(number) ? `"${mark}${number}"` : token;
  });
  if (marked === text) return rounded;
  return JSON.parse(marked, (_, value) =>
    typeof value === 'string' && value.startsWith(mark) ? BigInt(value.slice(mark.length)) : value,
  );
}

/** As `tryParse`, with long integers kept. */
export function tryParseExact(text: string): Json | undefined {
  try {
    return parseExact(text);
  } catch {
    return undefined;
  }
}

type Replacer = (this: Record<string, unknown>, key: string, value: unknown) => unknown;

let keepsDigits = false;

/**
 * Lets a user's `JSON.stringify` write the value and the objects in it, with long integers rounded, where it would throw.
 * `jsonText` still writes their digits. What lies below a key named `last` is the user's own, and is not touched.
 */
export function allowStringify(value: unknown, last: string, key?: string): void {
  if (typeof value !== 'object' || value === null || !holdsLongInteger(value)) return;
  Reflect.defineProperty(value, 'toJSON', { value: () => (keepsDigits ? value : withDoubles(value)) });
  if (key !== last) for (const [name, part] of Object.entries(value)) allowStringify(part, last, name);
}

/** As `JSON.stringify`, with long integers written as their digits. */
export function jsonText(value: unknown, indent?: number, replacer?: Replacer): string {
  const outer = keepsDigits;
  try {
    keepsDigits = true;
    return JSON.stringify(value, replacer, indent);
  } catch (error) {
    if (!(error instanceof TypeError)) throw error;
    return withDigits((mark) =>
      JSON.stringify(
        value,
        function (key, part) {
          const replaced = replacer ? replacer.call(this, key, part) : part;
          return typeof replaced === 'bigint' ? mark + replaced : replaced;
        },
        indent,
      ),
    );
  } finally {
    keepsDigits = outer;
  }
}

/** `write` puts each long integer in a string after the mark, and those strings then lose their quotes and the mark. */
export function withDigits(write: (mark: string) => string): string {
  const mark = newMark();
  return write(mark).replace(new RegExp(`"${mark}(-?\\d+)"`, 'g'), '$1');
}

/** It is random, so that no text of a user's can pose as a number. */
function newMark(): string {
  return crypto.randomUUID();
}

/** The value as `JSON.parse` would have given it. */
export function withDoubles<T>(value: T): T {
  return JSON.parse(jsonText(value));
}

/**
 * The digits of `withDoubles`, with each integer past 2^53 as a BigInt. A function that answers the same on both does not
 * mind the type, so its answer on the exact value can be trusted.
 */
export function withRoundedBigInts<T>(value: T): T {
  return JSON.parse(jsonText(value), (_, part) =>
    Number.isInteger(part) && !Number.isSafeInteger(part)
      ? BigInt(part.toLocaleString('en').replaceAll(',', ''))
      : part,
  );
}

/**
 * Where valid JSON first gives one key of an object two values. Some readers take the first and some the last, so
 * such a text has no one meaning. A repeat of the very same number, word or string is harmless.
 */
export function repeatedKey(text: string): { pointer: string; offset: number } | undefined {
  const open: { step: string | number; seen?: Map<string, string> }[] = [];
  let previous = '';
  for (const { 0: token, index } of text.matchAll(TOKEN)) {
    const top = open.at(-1);
    if (token === '}' || token === ']') open.pop();
    else if (token === ',') {
      if (top && !top.seen) top.step = Number(top.step) + 1;
    } else if (top?.seen && (previous === '{' || previous === ',')) {
      top.step = token.includes('\\') ? JSON.parse(token) : token.slice(1, -1);
    } else {
      const opens = token === '{' || token === '[';
      const earlier = top?.seen?.get(String(top.step));
      if (earlier !== undefined && (opens || earlier !== token)) {
        return { pointer: pointerOf(open.map(({ step }) => step)), offset: index };
      }
      top?.seen?.set(String(top.step), token);
      if (opens) open.push({ step: 0, seen: token === '{' ? new Map() : undefined });
    }
    previous = token;
  }
  return undefined;
}
