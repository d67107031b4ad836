// Turns the arguments of a call into an artifact and its context, and an artifact back into arguments.
import { canonicalJson } from '../base/digest.js';
import { MustfailError } from '../base/error.js';
import { tryParseExact } from '../base/exact-json.js';
import { isObject, type Json } from '../base/json.js';
import { unknownName } from '../base/nearest.js';
import { artifactOf } from '../spec/bytes.js';
import type { Context, Spec } from '../spec/types.js';
import type { Reader } from './hooks.js';
import type { Reading } from './protocol.js';

/** JSON has one spelling, so that a text and the value that was parsed from it are the same bytes. */
export function bytesFor(spec: Spec, artifact: Json): string {
  if (typeof artifact !== 'string') return canonicalJson(artifact);
  const parsed = spec.data.artifact === 'json' ? tryParseExact(artifact) : undefined;
  return parsed === undefined ? artifact : canonicalJson(parsed);
}

/** A wrong draft may lack a part that every good one has, so only the untouched run holds the file to its word. */
export function argumentOf({ place, name, reads }: Reader, reading: Reading, at: number, strict: boolean): Json {
  if ('value' in reading) return reading.value;
  if (!strict) return null;
  const problem = `${name} was given no ${reads[at]?.join('.')}. ${unknownName('key', reading.missing, reading.known)}`;
  throw new MustfailError('input', `${place}: ${problem}`);
}

export function contextOf({ reads, parts, namesContext }: Reader, given: Json[]): Context {
  const [only] = given.map((value) => (typeof value === 'string' ? tryParseExact(value) : value));
  if (!namesContext && isObject(only)) return only;
  return Object.fromEntries(given.map((value, at) => [String(reads[parts + at]?.at(-1)), value]));
}

/** Several parts are the paragraphs of a text, or the fields of an object. */
export function putTogether(spec: Spec, { reads }: Reader, parts: Json[]): Json {
  if (parts.length === 1) return parts[0] ?? null;
  if (spec.data.artifact === 'text')
    return parts.map((part) => (part === null ? '' : bytesFor(spec, part))).join('\n\n');
  return Object.fromEntries(parts.map((part, at) => [String(reads[at]?.at(-1)), part]));
}

export function takenApart(spec: Spec, { reads }: Reader, parts: Json[], bytes: string): Json[] {
  if (parts.length === 1) return [typeof parts[0] === 'string' ? bytes : artifactOf(spec, bytes)];
  const whole = artifactOf(spec, bytes);
  if (isObject(whole)) return parts.map((_, at) => whole[String(reads[at]?.at(-1))] ?? null);
  const paragraphs = bytes.split('\n\n');
  return parts.map((_, at) => paragraphs.slice(at, at === parts.length - 1 ? undefined : at + 1).join('\n\n'));
}

export function checkReadable(
  spec: Spec,
  { place, name, reads }: Reader,
  artifact: Json,
  context: Context | undefined,
): void {
  const refuse = (problem: string): never => {
    throw new MustfailError('input', `${place}: ${problem}`);
  };
  if (spec.data.artifact === 'text' && isObject(artifact)) {
    const part = Object.entries(artifact).sort(([, a], [, b]) => String(b).length - String(a).length)[0]?.[0];
    refuse(
      `The spec is about text, but ${name} was given an object. Name its part, as in "artifact: ${[...(reads[0] ?? []), part].join('.').replace(/^return\./, '')}".`,
    );
  }
  const lacking = context && spec.check.inputs.find((input) => !Object.hasOwn(context, input));
  if (lacking) {
    const nearest = unknownName('name', lacking, Object.keys(context));
    refuse(
      `The spec needs {{${lacking}}}, which the context of ${name} lacks. ${nearest} Rename it in the spec, or give it under "context" at the top of this file.`,
    );
  }
}
