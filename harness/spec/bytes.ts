import { canonicalJson } from '../base/digest.js';
import { MustfailError } from '../base/error.js';
import { tryParse } from '../base/json.js';
import type { Artifact, Spec } from './types.js';

/** The bytes that stand for a value: a text as it is, JSON by RFC 8785. */
export function bytesOf(spec: Spec, artifact: Artifact): string {
  if (spec.data.artifact === 'json') return canonicalJson(artifact);
  if (typeof artifact === 'string') return artifact;
  throw new MustfailError('input', `Spec "${spec.data.id}" is about text, but the artifact is not a string.`);
}

/** What clauses and verifiers see. Bytes that should be JSON and are not stay a string, which is theirs to fail. */
export function artifactOf(spec: Spec, bytes: string): Artifact {
  const parsed = spec.data.artifact === 'json' ? tryParse(bytes) : undefined;
  return parsed === undefined ? bytes : parsed;
}
