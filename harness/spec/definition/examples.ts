import { resolve } from 'node:path';
import { isObject } from '../../base/json.js';
import { readTextFile } from '../../base/text-file.js';
import { readJsonFile } from '../json-file.js';
import { MAX_SPEC_BYTES } from '../limits.js';
import type { Artifact, Context, Example, SpecData } from '../types.js';
import type { Field } from './field.js';

type Kind = SpecData['artifact'];

const exampleKeys = ['artifact', 'file', 'context'];

export function readExample(field: Field, kind: Kind, defaultContext: Context = {}): Example {
  field.keys('an object such as { artifact: ..., context: ... }', exampleKeys);
  const [artifact, file, context] = [field.get('artifact'), field.get('file'), field.get('context')];
  if (artifact.given === file.given) field.refuse('An example needs either "artifact" or "file". Give one of them.');
  if (context.given) context.keys('an object of names and values');
  return {
    artifact: file.given ? readArtifactFile(file, kind) : readArtifact(artifact, kind),
    context: context.given ? (context.json() as Context) : defaultContext,
  };
}

/** Bad artifacts, each bare or in the form of an example. */
export function readViolations(field: Field, kind: Kind, context: Context): Example[] {
  return field.items('a list of one or more bad artifacts').map((item) => {
    const keys = isObject(item.value) ? Object.keys(item.value) : [];
    const wrapped = keys.some((key) => key !== 'context') && keys.every((key) => exampleKeys.includes(key));
    const cannotBeBare = kind === 'text' && keys.length > 0;
    return wrapped || cannotBeBare ? readExample(item, kind, context) : { artifact: readArtifact(item, kind), context };
  });
}

function readArtifact(field: Field, kind: Kind): Artifact {
  if (kind === 'text' && typeof field.value !== 'string')
    field.expected('a text in quotes, as this spec is about text');
  return field.json();
}

function readArtifactFile(field: Field, kind: Kind): Artifact {
  const file = resolve(field.source.folder, field.text('the name of a file'));
  return field.blame(() => (kind === 'json' ? readJsonFile(file) : readTextFile(file, { maxBytes: MAX_SPEC_BYTES })));
}
