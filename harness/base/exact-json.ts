// JSON that loses nothing. An integer whose digits a double would change is a BigInt, and every other number is a number.
import { parse, stringify } from 'lossless-json';
import type { Json } from './json.js';

/** Python reads no longer integer either. */
const MAX_DIGITS = 4300;
const LONG_DIGITS = /(?:^|[\s:,[-])\d{16}/;

export function holdsLongInteger(value: unknown): boolean {
  return typeof value === 'object' && value !== null
    ? Object.values(value).some(holdsLongInteger)
    : typeof value === 'bigint';
}

/** The value of a number as JSON writes it. */
export function exactNumber(written: string): number | bigint {
  const number = Number(written);
  const digits = /^(-?\d{16,})(?:\.0+)?$/.exec(written)?.[1];
  return digits !== undefined && digits.length <= MAX_DIGITS && String(number) !== digits ? BigInt(digits) : number;
}

/** As `JSON.parse`, with long integers kept. That is some 40 times quicker, so it reads the texts that have none. */
export function parseExact(text: string): Json {
  if (!LONG_DIGITS.test(text)) return JSON.parse(text);
  return parse(text, null, { parseNumber: exactNumber, onDuplicateKey: ({ newValue }) => newValue }) as Json;
}

/** As `tryParse`, with long integers kept. */
export function tryParseExact(text: string): Json | undefined {
  try {
    return parseExact(text);
  } catch {
    return undefined;
  }
}

/** As `JSON.stringify`, with long integers written as their digits. `replacer` sees a value before its `toJSON`. */
export function jsonText(value: unknown, indent?: number, replacer?: (key: string, value: unknown) => unknown): string {
  // The library is several times slower, so it writes only what needs it.
  if (!replacer && !holdsLongInteger(value)) return JSON.stringify(value, null, indent);
  const text = stringify(value, replacer, indent) as string;
  // The library leaves a blank line in an object whose fields are all undefined.
  return indent ? text?.replace(/\{\n\n *\}/g, '{}') : text;
}

/** The value as `JSON.parse` would have given it. */
export function withDoubles<T>(value: T): T {
  return JSON.parse(jsonText(value));
}
