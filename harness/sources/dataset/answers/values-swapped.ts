import type { Node } from 'jsonc-parser';
import { inputsOf } from '../inputs.js';
import { holdsArguments, jsonEdits, withSwapped } from '../values/json-edits.js';
import { text } from '../values/text.js';
import type { AnswerKind } from './kind.js';

const MAX_FIELDS = 20;
/** The values of fields with such names may be given either way round, as the terms of a sum may. */
const INTERCHANGEABLE = /^.$|\d$|_.$|[a-z][A-Z]$|^(?:first|second|left|right|other)/;
/** Outside a call, only such names show that two fields are not an unordered pair, as `team` and `opponent` may be. */
const HAS_A_SIDE =
  /^(?:from|to|source|target|origin|destination|start|end|min|max|subject|object|sender|recipient)(?![a-z])/;
const HAS_NO_DIRECTION = /\b(?:undirected|symmetric|either (?:order|direction|way))/i;

function fieldsOf(object?: Node): [name: string, value: Node][] {
  const fields = object?.type === 'object' ? (object.children ?? []).slice(0, MAX_FIELDS) : [];
  return fields.map(({ children: [key, value] = [] }) => [key?.value, value as Node]);
}

/** No tolerance, and no cleaning of texts, takes one for the other. */
function areFarApart({ value: one }: Node, { value: other }: Node): boolean {
  if (typeof one !== typeof other) return false;
  if (typeof one === 'number') return Math.abs(one - other) > Math.max(1, Math.abs(one) / 4, Math.abs(other) / 4);
  return typeof one === 'string' ? text.differs(one, other) : one !== other;
}

/** Two values of an object, or the values of one field in a list's first and last objects. */
function rivalsIn(node: Node, inCall: boolean): [Node, Node] | undefined {
  const isOwn = node.type === 'object';
  const [first, last] = isOwn ? [node, node] : [node.children?.[0], node.children?.at(-1)];
  const areRivals = (names: string[]): boolean =>
    isOwn
      ? names.every((name) => (inCall ? !INTERCHANGEABLE.test(name) : HAS_A_SIDE.test(name)))
      : names[0] === names[1];
  const pairs = fieldsOf(first).flatMap(([name, one]) =>
    fieldsOf(last).flatMap(([rival, other]): [Node, Node][] => (areRivals([name, rival]) ? [[one, other]] : [])),
  );
  return pairs.findLast(([one, other]) => one.offset < other.offset && areFarApart(one, other));
}

const swapped = jsonEdits((place, gold) => {
  const rivals = rivalsIn(place.node, holdsArguments(place, gold));
  return rivals && withSwapped(place.text, ...rivals);
});

export const valuesSwapped: AnswerKind = {
  name: 'values-swapped',
  claim: 'wrong',
  make: (material) =>
    material.gold.type !== 'json' || inputsOf(material.row).some(([, prompt]) => HAS_NO_DIRECTION.test(prompt))
      ? []
      : swapped(material),
};
