import { isObject, type Json, type JsonObject } from '../../../base/json.js';
import type { Random } from '../../../base/random.js';
import type { Assertion } from '../../../spec/schema/assertions.js';
import type { Evaluate } from '../../../spec/schema/evaluate.js';
import type { SchemaNode } from '../../../spec/schema/graph.js';

/** What is asked of one value, with every choice between alternatives made. */
export interface Demands {
  nodes: SchemaNode[];
  /** Subschemas that the value must fail. */
  avoid: SchemaNode[];
  assertions: Assertion[];
}

export interface Goal {
  nodes: readonly SchemaNode[];
  avoid?: readonly SchemaNode[];
  /** Further keywords to meet, of those that need no subschema. */
  also?: JsonObject;
  /** Properties to leave out. */
  absent?: readonly string[];
  /** A value to keep as much of as the goal allows. */
  like?: Json;
  accept?: (value: Json) => boolean;
}

/** One try at a goal. Later ones stray further from the plainest value. */
export interface Attempt extends Chooser, Demands {
  round: number;
  like: Json | undefined;
  absent: readonly string[];
  synthesise(part: Goal): Json | undefined;
}

export const satisfies = (evaluate: Evaluate, node: SchemaNode, value: Json | undefined): boolean =>
  value !== undefined && evaluate(node, value).faults.length === 0;

export function argumentsOf(assertions: readonly Assertion[], ...keywords: string[]): Json[] {
  return assertions.filter(({ keyword }) => keywords.includes(keyword)).map(({ argument }) => argument);
}

/** The least and the greatest size that `minLength` and `maxLength`, or their like, allow. */
export function sizeRange(assertions: readonly Assertion[], noun: 'Length' | 'Items' | 'Properties'): [number, number] {
  const limits = (keyword: string): number[] => argumentsOf(assertions, keyword).map(Number);
  return [Math.max(0, ...limits(`min${noun}`)), Math.min(...limits(`max${noun}`))];
}

/** The sizes just outside the limits of the subschemas to avoid. */
export function sizesToFail({ avoid }: Demands, noun: 'Length' | 'Items'): number[] {
  return avoid.flatMap((node) => {
    const [min, max] = sizeRange(
      conjuncts([node]).flatMap(({ assertions }) => assertions),
      noun,
    );
    return [min - 1, max + 1].filter((size) => size >= 0 && size <= 1000);
  });
}

/** The nodes with all that they bring along whatever the value is. */
export function conjuncts(nodes: readonly SchemaNode[]): SchemaNode[] {
  const all = new Set(nodes);
  for (const node of all) for (const part of [...node.refs, ...node.allOf]) all.add(part);
  return [...all];
}

/** The nodes that a valid value depends on as it stands. */
export function inForce(nodes: readonly SchemaNode[], value: Json, evaluate: Evaluate): SchemaNode[] {
  const all = new Set(nodes);
  for (const node of all) {
    const passing = [node.anyOf, node.oneOf].map((list) => list.filter((branch) => satisfies(evaluate, branch, value)));
    const consequence = node.condition && satisfies(evaluate, node.condition, value) ? node.whenTrue : node.whenFalse;
    const parts = [...node.refs, ...node.allOf, ...passing.filter((list) => list.length === 1).flat(), consequence];
    for (const part of [...parts, ...dependentsOf(node, namesOf(value))]) if (part) all.add(part);
  }
  return [...all];
}

export interface Chooser {
  random: Random;
  evaluate: Evaluate;
  without?: string;
}

/** Takes one way through the alternatives: in even rounds the way of `like` where that is open, and otherwise any. */
export function chooseDemands(wanted: Demands, start: Json | undefined, round: number, chooser: Chooser): Demands {
  const like = round % 2 === 0 ? start : undefined;
  const { random, evaluate, without } = chooser;
  const nodes = new Set(conjuncts(wanted.nodes));
  const avoid = new Set<SchemaNode>();
  const shun = (node: SchemaNode): void => {
    if (avoid.has(node)) return;
    avoid.add(node);
    for (const part of conjuncts([node])) {
      for (const branch of [...part.anyOf, ...part.oneOf]) if (round % 8 < 6) shun(branch);
      if (part.not && random.next() < 0.7) nodes.add(part.not);
    }
  };
  for (const node of wanted.avoid) shun(node);
  const names = [...namesOf(like), ...argumentsOf(wanted.assertions, 'required')];
  for (const node of nodes) {
    const kept = (keyword: string): boolean => without !== `${node.pointer}/${keyword}`;
    const parts = [...node.refs, ...node.allOf, ...dependentsOf(node, names)];
    for (const keyword of ['anyOf', 'oneOf'] as const) {
      const open = kept(keyword) ? node[keyword].filter((branch) => !avoid.has(branch)) : [];
      if (open.length === 0) continue;
      const chosen =
        open.find((branch) => nodes.has(branch)) ??
        open.find((branch) => satisfies(evaluate, branch, like)) ??
        random.pick(open);
      parts.push(chosen);
      if (keyword === 'oneOf') for (const branch of open) if (branch !== chosen) shun(branch);
    }
    if (node.not && kept('not')) shun(node.not);
    if (node.condition) {
      const free =
        like === undefined ? round % 4 === 3 && random.next() < 0.4 : satisfies(evaluate, node.condition, like);
      const holds = nodes.has(node.condition) || (free && !avoid.has(node.condition));
      if (holds) parts.push(node.condition);
      else shun(node.condition);
      const consequence = holds ? node.whenTrue : node.whenFalse;
      if (consequence) parts.push(consequence);
    }
    for (const part of parts) nodes.add(part);
  }
  const own = [...nodes].flatMap((node) => node.assertions).filter(({ pointer }) => pointer !== without);
  return { nodes: [...nodes], avoid: [...avoid], assertions: [...own, ...wanted.assertions] };
}

function namesOf(value: Json | undefined): Json[] {
  return isObject(value) ? Object.keys(value) : [];
}

function dependentsOf(node: SchemaNode, names: Json[]): SchemaNode[] {
  return node.dependents.filter(([name]) => names.includes(name)).map(([, dependent]) => dependent);
}
