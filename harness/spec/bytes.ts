import { canonicalJson } from '../base/digest.js';
import { MustfailError } from '../base/error.js';
import { parseExact } from '../base/exact-json.js';
import { tryParse } from '../base/json.js';
import { repeatedKey } from '../base/parse-json.js';
import { printable } from '../base/printable.js';
import { isOldReading } from '../migrations/old-reading.js';
import { spend } from './budget.js';
import { jsonProblem, MAX_LIVE_NESTING } from './limits.js';
import type { Artifact, Spec } from './types.js';

/** The bytes that stand for a value: a text as it is, JSON by RFC 8785. */
export function bytesOf(spec: Spec, artifact: Artifact): string {
  if (spec.data.artifact === 'json') return charged(canonicalJson(artifact));
  if (typeof artifact === 'string') return artifact;
  throw new MustfailError('input', `Spec "${spec.data.id}" is about text, but the artifact is not a string.`);
}

/**
 * What clauses and verifiers see. Bytes that should be JSON and are not stay a string, which is theirs to fail. So do
 * bytes that nest too deeply, and those that give a key two values, since they hold neither.
 */
export function artifactOf(spec: Spec, bytes: string): Artifact {
  if (spec.data.artifact !== 'json') return bytes;
  const parsed = tryParse(charged(bytes));
  if (parsed === undefined) return bytes;
  if (isOldReading()) return parsed;
  if (isTooDeep(parsed)) return bytes;
  // This quick proof that parsing lost nothing holds for nearly every control.
  if (JSON.stringify(parsed) === bytes) return parsed;
  return repeatedKey(bytes) ? bytes : parseExact(bytes);
}

/** Why `artifactOf` left bytes a string although they are JSON. No verdict on such bytes can be trusted. */
export function whyUnreadable(spec: Spec, bytes: string): string | undefined {
  const parsed = spec.data.artifact === 'json' ? tryParse(bytes) : undefined;
  if (parsed === undefined) return undefined;
  if (isTooDeep(parsed)) return jsonProblem(parsed, { nesting: MAX_LIVE_NESTING, size: Number.POSITIVE_INFINITY });
  const pointer = repeatedKey(bytes)?.pointer;
  return (
    pointer && `it gives the key at ${printable(pointer.slice(0, 200))} two values, and readers differ on which counts`
  );
}

function isTooDeep(value: Artifact, depth = 0): boolean {
  if (depth > MAX_LIVE_NESTING) return true;
  return typeof value === 'object' && value !== null && Object.values(value).some((part) => isTooDeep(part, depth + 1));
}

/** Reading or writing JSON costs several times a look at its characters. */
function charged(bytes: string): string {
  spend(4 * bytes.length);
  return bytes;
}
