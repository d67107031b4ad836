import { isObject, type Json, type JsonObject } from '../../../base/json.js';
import { dependentNames } from '../../../spec/schema/assertions.js';
import type { SchemaNode } from '../../../spec/schema/graph.js';
import { childrenAt } from '../../../spec/schema/graph.js';
import type { Attempt } from './demands.js';
import { argumentsOf, conjuncts, satisfies, sizeRange } from './demands.js';
import { makeWord } from './format-samples.js';
import { matchOf } from './strings.js';

const MAX_PROPERTIES = 1000;

/** What the nodes together ask of one property or item. */
export function nodesAt(nodes: readonly SchemaNode[], step: string | number): SchemaNode[] {
  const asked = nodes.flatMap((node) => childrenAt(node, step));
  const keyword = typeof step === 'string' ? 'unevaluatedProperties' : 'unevaluatedItems';
  return asked.length > 0 ? asked : nodes.flatMap((node) => node[keyword] ?? []);
}

export function makeObject(attempt: Attempt): JsonObject | undefined {
  const { assertions, nodes, random, round } = attempt;
  const [min, max] = sizeRange(assertions, 'Properties');
  if (min > Math.min(max, MAX_PROPERTIES)) return undefined;
  const like = new Map(isObject(attempt.like) ? Object.entries(attempt.like) : []);
  const required = new Set(argumentsOf(assertions, 'required').map(String));
  const { absent, present, spoilt } = waysToFail(attempt, required);
  const dependencies = argumentsOf(assertions, 'dependencies', 'dependentRequired').flatMap(dependentNames);
  const entries = new Map<string, Json>();

  /** Adds a property with those that it depends on, or none of them. */
  function add(first: string): boolean {
    const names = new Set([first]);
    for (const name of names) {
      for (const [, needs] of dependencies.filter(([owner]) => owner === name))
        for (const need of needs) names.add(need);
    }
    const added: [string, Json][] = [];
    for (const name of [...names].filter((name) => !entries.has(name))) {
      const allowed = !absent.has(name) && namingNodes(nodes).every((node) => satisfies(attempt.evaluate, node, name));
      const goal = { nodes: nodesAt(nodes, name), avoid: spoilt.get(name), like: like.get(name) };
      const value = allowed ? attempt.synthesise(goal) : undefined;
      if (value === undefined) return false;
      added.push([name, value]);
    }
    for (const [name, value] of added) entries.set(name, value);
    return true;
  }

  if (![...required, ...present, ...spoilt.keys()].every(add)) return undefined;
  const declared = random.shuffle(nodes.flatMap((node) => [...node.properties.keys()]));
  const kept = [...like.keys()].filter(() => round < 6 || random.next() < 0.5);
  for (const name of [...kept, ...declared.slice(0, round % 3 === 2 ? 1 : 0)]) if (entries.size < max) add(name);
  for (const name of declared) if (entries.size < min) add(name);
  for (let tries = 0; entries.size < min && tries < 4 * min + 8; tries++) add(inventName(attempt));
  return Object.fromEntries(entries);
}

export function namingNodes(nodes: readonly SchemaNode[]): SchemaNode[] {
  return nodes.flatMap((node) => node.propertyNames ?? []);
}

function inventName({ nodes, random, synthesise }: Attempt): string {
  const patterns = [
    ...nodes.flatMap((node) => node.patternProperties.map(({ source }) => source)),
    ...argumentsOf(
      conjuncts(namingNodes(nodes)).flatMap((node) => node.assertions),
      'pattern',
    ).map(String),
  ];
  const match = patterns.length > 0 ? matchOf(random.pick(patterns), 6, false, random) : undefined;
  const word = makeWord(random);
  const like = match === undefined ? word : random.pick([match, match, match + word, word]);
  return String(synthesise({ nodes: namingNodes(nodes), also: { type: 'string' }, like }) ?? word);
}

/** For each subschema to avoid, one property to leave out, to put in, or to give a value that it rejects. */
function waysToFail(
  attempt: Attempt,
  required: Set<string>,
): { absent: Set<string>; present: string[]; spoilt: Map<string, SchemaNode[]> } {
  const { evaluate, like, random, round } = attempt;
  const absent = new Set(attempt.absent);
  const spoilt = new Map<string, SchemaNode[]>();
  const present: string[] = [];
  const declared = attempt.nodes.flatMap((node) => [...node.properties.keys()]);
  for (const node of attempt.avoid) {
    const parts = conjuncts([node]);

    // Most subschemas fail without help, so the first rounds spare all but those that `like` meets.
    if (round < 2 && !satisfies(evaluate, node, like ?? {})) continue;
    // In every other round, so that a property that cannot be made leaves the other ways open.
    const barred = round % 2 === 1 ? barredBy(parts, declared).filter((name) => !absent.has(name)) : [];
    if (barred.length > 0) {
      if (!barred.some((name) => required.has(name) || present.includes(name))) present.push(random.pick(barred));
      continue;
    }
    const needed = argumentsOf(
      parts.flatMap((part) => part.assertions),
      'required',
    ).map(String);
    const droppable = needed.filter((name) => !required.has(name));
    const properties = parts.flatMap((part) => [...part.properties]).filter(([name]) => !absent.has(name));
    const tags = properties.filter(([, child]) => argumentsOf(child.assertions, 'enum', 'const').length > 0);
    if (droppable.length > 0 && (properties.length === 0 || random.next() < 0.6)) {
      absent.add(random.pick(droppable));
    } else if (properties.length > 0 && (tags.length > 0 || random.next() < 0.5)) {
      const [name, child] = random.pick(tags.length > 0 ? tags : properties);
      spoilt.set(name, [...(spoilt.get(name) ?? []), child]);
    }
  }
  return { absent, present, spoilt: new Map([...spoilt].filter(([name]) => !absent.has(name))) };
}

/** The names that a subschema with `additionalProperties: false`, or its like, does not allow. */
function barredBy(nodes: readonly SchemaNode[], names: string[]): string[] {
  const refuses = (node?: SchemaNode): boolean => node?.assertions.some(({ keyword }) => keyword === 'false') ?? false;
  if (!nodes.some((node) => refuses(node.additionalProperties ?? node.unevaluatedProperties))) return [];
  return names.filter((name) => nodesAt(nodes, name).some(refuses));
}
