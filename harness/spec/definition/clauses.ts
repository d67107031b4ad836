import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { isObject } from '../../base/json.js';
import type { Holds } from '../clauses/kind.js';
import { keywordPointers } from '../schema/keywords.js';
import { bundleSchema, loadSchema } from '../schema/load.js';
import type { ClauseData, Context, SchemaBundle, SpecData } from '../types.js';
import { readViolations } from './examples.js';
import type { Field } from './field.js';
import { ruleReaders } from './rules.js';

/** What one entry of `clauses` stands for: a schema stands for a clause a keyword. */
export interface Entry {
  id: string;
  field: Field;
  clauses: ClauseData[];
  schema?: SchemaBundle;
  holds?: Holds;
}

interface Setting {
  artifact: SpecData['artifact'];
  /** The context of a bad artifact that has none of its own. */
  context: Context;
  severalSchemas: boolean;
}

const optionsOf: Record<string, string[]> = {
  ...Object.fromEntries(Object.entries(ruleReaders).map(([key, { options }]) => [key, options])),
  schema: ['at'],
  holds: ['violations'],
  violations: [],
};
const ruleKeys = Object.keys(optionsOf);
const sharedKeys = ['id', 'description'];

export function readEntry(field: Field, setting: Setting): Entry {
  const key = ruleKeyOf(field);
  const rule = field.get(key);
  const id = field.get('id').text('a name for the clause, such as has-reference');
  const aim = readAim(field.get('at'), setting);
  const reader = ruleReaders[key];
  if (reader) return { id, field, clauses: [{ id, ...aim, ...reader.read(rule, field) }] };
  if (key === 'schema') {
    const schema = readSchema(rule);
    const pointers = rule.blame(() => keywordPointers(schema));
    if (pointers.length === 0) rule.refuse('The schema accepts everything. Give it a keyword such as "type".');
    const prefix = setting.severalSchemas ? id : '';
    const clauses = pointers.map(
      (pointer): ClauseData => ({ id: prefix + pointer, ...aim, kind: 'keyword', schema: id, pointer }),
    );
    return { id, field, clauses, schema };
  }
  const bad = field.get('violations');
  const violations = bad.given ? readViolations(bad, setting.artifact, setting.context) : [];
  if (key === 'violations') return { id, field, clauses: [{ id, kind: 'declared', violations }] };
  if (typeof rule.value !== 'function') rule.expected('a function, which only a spec in TypeScript can have');
  return {
    id,
    field,
    clauses: [{ id, kind: 'function', ...(bad.given && { violations }) }],
    holds: rule.value as Holds,
  };
}

function ruleKeyOf(field: Field): string {
  const what = 'a clause such as { id: has-reference, contains: "{{reference}}" }';
  const keys = field.keys(what, [...sharedKeys, ...ruleKeys, 'at', 'case', 'edges']);
  const key = ruleKeys.find((name) => keys.includes(name));
  if (key === undefined) field.refuse(`The clause has no rule. Add one of: ${ruleKeys.join(', ')}.`);
  const stray = keys.find((name) => ![key, ...sharedKeys, ...(optionsOf[key] ?? [])].includes(name));
  if (stray === undefined) return key;
  const mend = ruleKeys.includes(stray) ? 'Give each rule a clause of its own' : 'Remove it';
  return field.get(stray).refuse(`"${stray}" does not go with "${key}". ${mend}.`);
}

function readAim(field: Field, { artifact }: Setting): { at?: string } {
  if (!field.given) return {};
  const what = 'a JSON pointer such as /items/*/price';
  const at = field.text(what).replace(/^#/, '');
  if (!at.startsWith('/')) field.expected(what);
  if (artifact === 'text') field.refuse('"at" aims at a part of JSON, but the spec says "artifact: text". Remove one.');
  return { at };
}

function readSchema(field: Field): SchemaBundle {
  const { value, source } = field;
  if (isObject(value) && !(value instanceof URL)) {
    const root = field.json();
    return field.blame(() => bundleSchema(root, source.folder));
  }
  const file = value instanceof URL ? fileURLToPath(value) : field.text('the name of a file, or a JSON Schema');
  return field.blame(() => loadSchema(resolve(source.folder, file)));
}
