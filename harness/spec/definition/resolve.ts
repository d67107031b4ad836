import { createSpec } from '../create.js';
import type { Example, Spec, SpecData } from '../types.js';
import { type Entry, readEntry } from './clauses.js';
import { checkCoherence } from './coherence.js';
import { readExample } from './examples.js';
import { Field, type Source } from './field.js';
import { readVariations, readVary } from './vary.js';

const specKeys = ['id', 'version', 'description', 'artifact', 'clauses', 'vary', 'variations', 'examples', '$schema'];

/** Checks what a user wrote, reads the files that it names and fills in the defaults. */
export function resolveSpec(definition: unknown, source: Source): Spec {
  const root = new Field(definition, source);
  root.keys('an object with "id", "clauses" and "examples"', specKeys);
  const id = root.get('id').text('a name for the spec, such as refund-reply');
  const clauseFields = root.get('clauses').items('a list of at least one clause, or nothing could ever fail');
  const exampleFields = root.get('examples').items('a list of at least one known-good artifact');
  const artifact = artifactKind(root.get('artifact'), clauseFields, exampleFields);
  const examples = exampleFields.map((field) => readExample(field, artifact));
  const severalSchemas = clauseFields.filter((field) => field.get('schema').given).length > 1;
  const { context } = examples[0] as Example;
  const entries = clauseFields.map((field) => readEntry(field, { artifact, context, severalSchemas }));
  checkUnique(entries);
  const data: SpecData = {
    id,
    version: readVersion(root.get('version')),
    artifact,
    clauses: entries.flatMap(({ clauses }) => clauses),
    schemas: Object.fromEntries(entries.flatMap((entry) => (entry.schema ? [[entry.id, entry.schema]] : []))),
    vary: readVary(root.get('vary'), examples),
    variations: readVariations(root.get('variations')),
    examples,
  };
  const functions = new Map(entries.flatMap((entry) => (entry.holds ? [[entry.id, entry.holds]] : [])));
  const spec = root.blame(() => createSpec(data, functions));
  checkCoherence(spec, root, entries);
  return spec;
}

function readVersion(field: Field): number | string {
  if (!field.given) return 1;
  return typeof field.value === 'number' && Number.isFinite(field.value)
    ? field.value
    : field.text('a number or a text');
}

function artifactKind(field: Field, clauses: Field[], examples: Field[]): SpecData['artifact'] {
  if (field.given) return field.choice('text', 'json');
  const aimsAtJson = (clause: Field): boolean => clause.get('at').given || clause.get('schema').given;
  const isJson = (example: Field): boolean =>
    typeof (example.get('artifact').value ?? '') !== 'string' || /\.json$/i.test(String(example.get('file').value));
  return clauses.some(aimsAtJson) || examples.some(isJson) ? 'json' : 'text';
}

function checkUnique(entries: Entry[]): void {
  const seen = new Set<string>();
  for (const entry of entries) {
    for (const id of new Set([entry.id, ...entry.clauses.map((clause) => clause.id)])) {
      if (seen.has(id)) entry.field.get('id').refuse(`Two clauses have the id "${id}". Rename one.`);
      seen.add(id);
    }
  }
}
