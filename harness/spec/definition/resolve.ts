import { unknownName } from '../../base/nearest.js';
import { CLAUSE_KINDS, type ClauseKind, type Holds, type Surroundings } from '../clause-kinds.js';
import { createSpec } from '../create.js';
import type { Example, Spec, SpecData, Vary } from '../types.js';
import { checkCoherence, type Entry } from './coherence.js';
import { readExample } from './examples.js';
import { Field, type Origin } from './field.js';
import { readPattern } from './values.js';

const specKeys = ['id', 'version', 'description', 'artifact', 'clauses', 'vary', 'variations', 'examples', '$schema'];

/** Checks what a user wrote, reads the files that it names and fills in the defaults. */
export function resolveSpec(definition: unknown, origin: Origin): Spec {
  const root = new Field(definition, origin);
  root.keys('an object with "id", "clauses" and "examples"', specKeys);
  const id = root.get('id').text('a name for the spec, such as refund-reply');
  const clauseFields = root.get('clauses').items('a list of at least one clause, or nothing could ever fail');
  const exampleFields = root.get('examples').items('a list of at least one known-good artifact');
  const artifact = artifactKind(root.get('artifact'), clauseFields, exampleFields);
  const examples = exampleFields.map((field) => readExample(field, artifact));
  const severalSchemas = clauseFields.filter((field) => field.get('schema').given).length > 1;
  const surroundings = { artifact, examples, schemas: {}, functions: new Map<string, Holds>() };
  const entries = clauseFields.map((field) => readEntry(field, surroundings, severalSchemas));
  checkUnique(entries);
  const data: SpecData = {
    id,
    version: readVersion(root.get('version')),
    artifact,
    clauses: entries.flatMap(({ clauses }) => clauses),
    schemas: surroundings.schemas,
    vary: readVary(root.get('vary'), examples),
    variations: readVariations(root.get('variations')),
    examples,
  };
  const spec = root.blame(() => createSpec(data, surroundings.functions));
  checkCoherence(spec, root, entries);
  return spec;
}

function readEntry(field: Field, surroundings: Surroundings, severalSchemas: boolean): Entry {
  const kind = kindOf(field);
  const id = field.get('id').text('a name for the clause, such as has-reference');
  const aim = readAim(field.get('at'), surroundings);
  const rules = kind.read(field.get(kind.keys[0]), field, { ...surroundings, id, severalSchemas });
  return { id, field, clauses: rules.map((rule) => ({ id, ...aim, ...rule })) };
}

function kindOf(field: Field): ClauseKind {
  const kinds = Object.values(CLAUSE_KINDS);
  const [shared, ruleKeys] = [['id', 'description'], kinds.map(({ keys }) => keys[0])];
  const known = new Set([...shared, ...ruleKeys, ...kinds.flatMap(({ keys }) => keys)]);
  const given = field.keys('a clause such as { id: has-reference, contains: "{{reference}}" }', [...known]);
  const kind = kinds.find(({ keys }) => given.includes(keys[0]));
  if (kind === undefined) field.refuse(`The clause has no rule. Add one of: ${ruleKeys.join(', ')}.`);
  const stray = given.find((name) => ![...shared, ...kind.keys].includes(name));
  if (stray === undefined) return kind;
  const mend = ruleKeys.includes(stray) ? 'Give each rule a clause of its own' : 'Remove it';
  return field.get(stray).refuse(`"${stray}" does not go with "${kind.keys[0]}". ${mend}.`);
}

function readAim(field: Field, { artifact }: Surroundings): { at?: string } {
  if (!field.given) return {};
  const what = 'a JSON pointer such as /items/*/price';
  const at = field.text(what).replace(/^#/, '');
  if (!at.startsWith('/')) field.expected(what);
  if (artifact === 'text') field.refuse('"at" aims at a part of JSON, but the spec says "artifact: text". Remove one.');
  return { at };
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

function readVary(field: Field, examples: Example[]): Record<string, Vary> {
  if (!field.given || (Array.isArray(field.value) && field.value.length === 0)) return {};
  const what = 'a list of context names, or an object that gives each a pattern or a list';
  const names = [...new Set(examples.flatMap(({ context }) => Object.keys(context)))];
  const known = (name: string, place: Field): string =>
    names.includes(name) ? name : place.refuse(unknownName('context name', name, names));
  return Object.fromEntries(
    Array.isArray(field.value)
      ? field.items(what).map((item) => [known(item.text('a context name'), item), 'shape'])
      : field.keys(what).map((name) => [known(name, field.get(name)), readWay(field.get(name))]),
  );
}

function readWay(field: Field): Vary {
  const what = `"shape", a list of values, or { pattern: '...' }`;
  const listed = (list: Field): Vary => ({ oneOf: list.items('a list of values').map((item) => item.json()) });
  if (field.value === 'shape') return 'shape';
  if (Array.isArray(field.value)) return listed(field);
  const keys = field.keys(what, ['pattern', 'oneOf']);
  if (keys.length !== 1) field.expected(what);
  return keys[0] === 'oneOf' ? listed(field.get('oneOf')) : { pattern: readPattern(field.get('pattern')).pattern };
}

function readVariations(field: Field): Record<string, boolean> {
  if (!field.given) return {};
  return Object.fromEntries(
    field.keys('an object that switches variations off by name').map((name) => {
      const { value } = field.get(name);
      return [name, typeof value === 'boolean' ? value : field.get(name).expected('true or false')];
    }),
  );
}
