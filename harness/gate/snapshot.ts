import { canonicalJson, digestText } from '../base/digest.js';
import { MustfailError, messageOf } from '../base/error.js';
import { jsonText, parseExact } from '../base/exact-json.js';
import { isObject, type Json } from '../base/json.js';
import { artifactOf, bytesOf } from '../spec/bytes.js';
import { jsonProblem, MAX_LIVE_NESTING } from '../spec/limits.js';
import type { Context, Spec } from '../spec/types.js';

export interface Snapshot {
  bytes: string;
  context: Context;
}

const LIMITS = { nesting: MAX_LIVE_NESTING, size: Number.POSITIVE_INFINITY };

/** Taken before the first `await`, so that nothing the caller does afterwards changes what is checked or sent. */
export function snapshotOf(spec: Spec, artifact: unknown, context: unknown): Snapshot {
  const bytes = typeof artifact === 'string' ? artifact : bytesOf(spec, copyOf('artifact', artifact));
  const facts = copyOf('context', context ?? {});
  if (!isObject(facts)) throw new MustfailError('input', 'The context must be an object of named facts.');
  return { bytes, context: parseExact(canonicalJson(facts)) as Context };
}

export function canonical(spec: Spec, { bytes, context }: Snapshot): Snapshot {
  const artifact = artifactOf(spec, bytes);
  // JSON can spell half an emoji, or a number too large for a double, and neither has a canonical form.
  return { bytes: artifact === bytes || jsonProblem(artifact, LIMITS) ? bytes : bytesOf(spec, artifact), context };
}

/** A digest that is the same for two texts of one JSON value, since most verifiers cannot tell those apart. */
export function inputOf(spec: Spec, subject: Snapshot): string {
  return digestText(`${canonicalJson(subject.context)}\n${canonical(spec, subject).bytes}`);
}

function copyOf(name: string, value: unknown): Json {
  let copy: Json;
  try {
    const text = jsonText(value, 0, refuseLoss);
    if (text === undefined) throw new TypeError('it is undefined');
    copy = parseExact(text);
  } catch (cause) {
    const problem = (cause instanceof RangeError && jsonProblem(value, LIMITS)) || messageOf(cause);
    throw new MustfailError('input', `The ${name} must be plain JSON: ${problem}.`, { cause });
  }
  const problem = jsonProblem(copy, LIMITS);
  if (problem === undefined) return copy;
  throw new MustfailError('input', `The ${name} cannot be used: ${problem}.`);
}

/** JSON would write these as `{}`, `null` or nothing, and the receipt would bind less than the caller believes. */
function refuseLoss(key: string, given: unknown): unknown {
  const value = hasToJson(given) ? given.toJSON() : given;
  const type = Object.prototype.toString.call(value).slice('[object '.length, -1);
  const place = key === '' ? 'it' : `"${key}"`;
  // Its `toJSON` makes a Buffer a list of numbers.
  if (Buffer.isBuffer(given)) throw new TypeError(`${place} is a Buffer, so call its toString()`);
  if (typeof value === 'number' && !Number.isFinite(value)) throw new TypeError(`${place} is ${value}`);
  if (['Object', 'Array', 'String', 'Number', 'BigInt', 'Boolean', 'Null', 'Undefined'].includes(type)) return value;
  throw new TypeError(`${place} is of type ${type}`);
}

function hasToJson(value: unknown): value is { toJSON(): unknown } {
  return typeof (value as { toJSON?: unknown } | null | undefined)?.toJSON === 'function';
}
