import { unknownName } from '../../base/nearest.js';
import type { Example, Vary } from '../types.js';
import type { Field } from './field.js';
import { readPattern } from './rules.js';

export function readVary(field: Field, examples: Example[]): Record<string, Vary> {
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

export function readVariations(field: Field): Record<string, boolean> {
  if (!field.given) return {};
  return Object.fromEntries(
    field.keys('an object that switches variations off by name').map((name) => {
      const { value } = field.get(name);
      return [name, typeof value === 'boolean' ? value : field.get(name).expected('true or false')];
    }),
  );
}
