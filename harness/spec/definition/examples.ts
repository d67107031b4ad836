import { resolve } from 'node:path';
import { isObject, type Json, type JsonObject } from '../../base/json.js';
import { readTextFile } from '../../base/text-file.js';
import { MAX_SPEC_BYTES } from '../limits.js';
import { readDocument } from '../schema/read.js';
import type { Example } from '../types.js';
import type { Field } from './field.js';

/** An artifact given in place, or in a file relative to the spec. */
export type ExampleDefinition<A = Json, C = JsonObject> = ({ artifact: A } | { file: string }) & { context?: C };

/** A bare artifact stands under the context of the first example. */
export type ViolationDefinition<A = Json, C = JsonObject> = A | ExampleDefinition<A, C>;

type ArtifactType = 'text' | 'json';

const exampleKeys = ['artifact', 'file', 'context'];

export function readExample(field: Field, kind: ArtifactType, defaultContext: JsonObject = {}): Example {
  field.keys('an object such as { artifact: ..., context: ... }', exampleKeys);
  const [artifact, file, context] = [field.get('artifact'), field.get('file'), field.get('context')];
  if (artifact.given === file.given) field.refuse('An example needs either "artifact" or "file". Give one of them.');
  if (context.given) context.keys('an object of names and values');
  return {
    artifact: file.given ? readArtifactFile(file, kind) : readArtifact(artifact, kind),
    context: context.given ? (context.json() as JsonObject) : defaultContext,
  };
}

/** Bad artifacts, each bare or in the form of an example. */
export function readViolations(field: Field, spec: { artifact: ArtifactType; examples: Example[] }): Example[] {
  const [kind, context] = [spec.artifact, spec.examples[0]?.context ?? {}];
  return field.items('a list of one or more bad artifacts').map((item) => {
    const keys = isObject(item.value) ? Object.keys(item.value) : [];
    const wrapped = keys.some((key) => key !== 'context') && keys.every((key) => exampleKeys.includes(key));
    const cannotBeBare = kind === 'text' && keys.length > 0;
    return wrapped || cannotBeBare ? readExample(item, kind, context) : { artifact: readArtifact(item, kind), context };
  });
}

function readArtifact(field: Field, kind: ArtifactType): Json {
  if (kind === 'text' && typeof field.value !== 'string')
    field.expected('a text in quotes, as this spec is about text');
  return field.json();
}

function readArtifactFile(field: Field, kind: ArtifactType): Json {
  const file = resolve(field.origin.folder, field.text('the name of a file'));
  return field.blame(() =>
    kind === 'json'
      ? readDocument(file, 'example', MAX_SPEC_BYTES, 'json')
      : readTextFile(file, { maxBytes: MAX_SPEC_BYTES }),
  );
}
