// Turns the program's values into JSON, and JSON back into values of the same classes.
import { exactNumber, jsonText, tryParseExact } from '../../base/exact-json.js';
import type { Json } from '../../base/json.js';
import type { Reading } from '../protocol.js';

const MAX_DEPTH = 32;

export type Path = (string | number)[];

/** A path may go on through JSON text, such as the arguments of a tool call. */
function opened(value: unknown): unknown {
  return typeof value === 'string' ? (tryParseExact(value) ?? value) : value;
}

export function read(values: unknown, path: Path): Reading {
  let whole = Object(values);
  for (const step of path) {
    whole = opened(whole);
    if (!(step in Object(whole))) return { missing: String(step), known: isRecord(whole) ? Object.keys(whole) : [] };
    whole = whole[step];
  }
  return { value: plain(whole) };
}

function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null;
}

export function plain(value: unknown, around: unknown[] = []): Json {
  if (typeof value === 'bigint') return exactNumber(String(value));
  if (typeof value === 'string' || typeof value === 'number' || typeof value === 'boolean') return value;
  if (!isRecord(value) || around.includes(value) || around.length >= MAX_DEPTH) return null;
  const inner = (part: unknown): Json => plain(part, [...around, value]);
  if (value instanceof Uint8Array) return Buffer.from(value).toString();
  if (typeof value.toJSON === 'function') return inner(value.toJSON());
  if (Array.isArray(value) || value instanceof Set) return [...value].map(inner);
  const entries = value instanceof Map ? [...value] : Object.entries(value);
  const kept = entries.filter(([, part]) => part !== undefined && typeof part !== 'function');
  return Object.fromEntries(kept.map(([name, part]) => [name, inner(part)]));
}

/** A copy with another part at the end of the path. The program's own value is left as it is. */
export function withPart(whole: unknown, [step, ...rest]: Path, part: unknown): unknown {
  if (step === undefined) return refit(whole, part);
  if (opened(whole) !== whole) return jsonText(withPart(opened(whole), [step, ...rest], part));
  const copy = Array.isArray(whole) ? [...whole] : Object.assign(sameKind(whole), whole);
  return Object.assign(copy, { [step]: withPart(Object(whole)[step], rest, part) });
}

/** The JSON value `next` in the classes of `old`, as far as the two have the same shape. */
export function refit(old: unknown, next: unknown): unknown {
  if (jsonText(plain(old)) === jsonText(next)) return old;
  if (typeof old === 'bigint' && Number.isInteger(next)) return BigInt(next as number);
  if (old instanceof Uint8Array && typeof next === 'string') return Buffer.from(next);
  if (!isRecord(old) || !isRecord(next) || Array.isArray(old) !== Array.isArray(next)) return next;
  const parts = Object.entries(next).map(([name, part]) => [name, refit(old[name], part)]);
  return Object.assign(Array.isArray(next) ? [] : sameKind(old), Object.fromEntries(parts));
}

function sameKind(value: unknown): object {
  return Object.create(Object.getPrototypeOf(Object(value)));
}
