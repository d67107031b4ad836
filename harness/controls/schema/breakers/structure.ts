import { isObject, type Json, type JsonObject } from '../../../base/json.js';
import { dependentNames } from '../../../spec/schema/assertions.js';
import type { Breach, Target } from './breaker.js';
import { blindEdits } from './types.js';

const omit = (object: JsonObject, name: string): JsonObject =>
  Object.fromEntries(Object.entries(object).filter(([other]) => other !== name));

export function* breakRequired({ argument, value, firstOf, search }: Target): Generator<Breach> {
  const name = String(argument);
  const dropped = firstOf(isObject(value) ? [omit(value, name)] : []);
  yield ['missing-field', dropped ?? search({ also: { type: 'object' }, absent: [name] })];
}

export function* breakDependents({ argument, draft, firstOf }: Target): Generator<Breach> {
  for (const [name, needs] of dependentNames(argument)) {
    for (const need of needs) {
      const also = { type: 'object', required: [name, ...needs.filter((other) => other !== need)] };
      yield ['missing-field', firstOf([draft({ also, absent: [need] }) ?? {}])];
    }
  }
}

/** Two equal items side by side, then as far apart as the list allows. */
export function* breakUnique({ draft, firstOf }: Target): Generator<Breach> {
  for (const minItems of [1, 2]) {
    const list = draft({ also: { type: 'array', minItems } });
    if (!Array.isArray(list)) return;
    const twin = (minItems === 1 ? list.at(-1) : list[0]) as Json;
    const replaced = list.length > 1 ? [list.with(minItems === 1 ? -2 : -1, twin)] : [];
    yield ['duplicate-item', firstOf([[...list, twin], ...replaced])];
  }
}

export function* breakContains({ firstOf, search }: Target): Generator<Breach> {
  const items = search({ also: { type: 'array', minItems: 1 } });
  yield ['missing-item', items ?? search({ also: { type: 'array', minItems: 2 }, like: undefined })];
  yield ['empty', firstOf([[]])];
}

export function* breakNot({ node, search }: Target): Generator<Breach> {
  yield ['value-inserted', search({ nodes: node.not ? [node.not] : [] })];
}

/** Values that fit no alternative and are near to none, and for `oneOf` those that fit two. */
export function* breakAlternatives(target: Target, keyword: 'anyOf' | 'oneOf'): Generator<Breach> {
  const { node, value, random, firstOf, search } = target;
  const branches = node[keyword];
  const stranger = firstOf(blindEdits(value ?? null, random));
  yield ['no-alternative', stranger === undefined ? search({ avoid: branches }) : stranger];
  if (keyword === 'anyOf') return;
  const pairs = branches
    .slice(0, 5)
    .flatMap((first, index) => branches.slice(index + 1, 5).map((second) => [first, second]));
  for (const nodes of pairs) yield ['several-alternatives', search({ nodes })];
}

/** For the schema `false`, any value will do. */
export function* breakRefusal({ node, search }: Target): Generator<Breach> {
  const keyword = node.pointer.slice(node.pointer.lastIndexOf('/'));
  const label = /^\/(additional|unevaluated)Properties$/.test(keyword) ? 'extra-property' : 'value-inserted';
  yield [/items$/i.test(keyword) ? 'extra-item' : label, search()];
}
