import { isObject, type Json, type JsonObject } from '../../base/json.js';
import type { Random } from '../../base/random.js';
import { childrenAt } from '../../spec/schema/children.js';
import type { SchemaNode } from '../../spec/schema/graph.js';
import { conditionalsOf, enter, partSite, sitesBelow } from './descend.js';
import type { Judge } from './judge.js';
import { type Site, withValue } from './site.js';
import { inForce, satisfies } from './synthesis/demands.js';
import { makeWord } from './synthesis/format-samples.js';
import { namingNodes } from './synthesis/objects.js';
import { matchOf } from './synthesis/strings.js';
import { type Goal, synthesise } from './synthesis/synthesise.js';

export interface Grower {
  judge: Judge;
  random: Random;
}

/** The site with a value that also meets the goal, in a document that is still valid. */
export function refit(site: Site, goal: Partial<Goal>, { judge, random }: Grower): Site | undefined {
  const value = synthesise(
    {
      like: site.value,
      ...goal,
      nodes: [...site.nodes, ...(goal.nodes ?? [])],
      avoid: [...site.avoid, ...(goal.avoid ?? [])],
      accept: (value) => (goal.accept?.(value) ?? true) && judge.accepts(site.put(value)),
    },
    { random, evaluate: judge.evaluate },
  );
  return value === undefined ? undefined : withValue(site, value);
}

/** Sites for the subschemas just below a site that are still `wanted`, in documents made up to reach them. */
export function* grownSites(site: Site, wanted: (node: SchemaNode) => boolean, grower: Grower): Generator<Site> {
  for (const branch of conditionalsOf(site.node).filter(({ node }) => wanted(node))) {
    const also: JsonObject = branch.having === undefined ? {} : { type: 'object', required: [branch.having] };
    const entered = enter(site, branch);
    // Where no valid value takes the branch, as with `then: false`, an invalid one may still be blamed on it.
    yield refit(entered, { also }, grower) ?? { ...entered, value: undefined };
  }
  yield* propertySites(site, wanted, grower);
  yield* itemSites(site, wanted, grower);
}

function* propertySites(site: Site, wanted: (node: SchemaNode) => boolean, grower: Grower): Generator<Site> {
  const { properties, patternProperties, additionalProperties, unevaluatedProperties, propertyNames } = site.node;
  const patterned = patternProperties.map(({ node }) => node);
  const children = [...properties.values(), ...patterned, additionalProperties, unevaluatedProperties, propertyNames];
  if (!children.some((child) => child && wanted(child))) return;
  const start = isObject(site.value) ? site : refit(site, { also: { type: 'object' } }, grower);
  if (!start) return;
  // One document takes as many of the properties as go together, since each base costs a call of the verifier.
  let full = start;
  const together: [string, SchemaNode][] = [];
  for (const [name, child] of namedChildren(start, grower).filter(([, child]) => wanted(child))) {
    const required = [...together.map(([other]) => other), name];
    const possible = child.assertions.every(({ keyword }) => keyword !== 'false');
    const fuller = possible ? refit(full, { also: { type: 'object', required } }, grower) : undefined;
    if (fuller) {
      full = fuller;
      together.push([name, child]);
    } else {
      const alone =
        possible && together.length > 0 && refit(start, { also: { type: 'object', required: [name] } }, grower);
      yield siteOfPart(alone || start, name, child, grower);
    }
  }
  for (const [name, child] of together) yield siteOfPart(full, name, child, grower);
  yield* sitesBelow(full, grower.judge.evaluate).filter(({ node }) => node === propertyNames && wanted(node));
}

/** Each subschema for properties, with a name that it applies to. */
function namedChildren(site: Site, { judge: { evaluate }, random }: Grower): [string, SchemaNode][] {
  const { node } = site;
  const around = inForce(site.nodes, site.value ?? null, evaluate);
  const nameFor = (child: SchemaNode | undefined, also: JsonObject, open: SchemaNode[]): [string, SchemaNode][] => {
    if (!child) return [];
    const accept = (name: Json): boolean =>
      open.every((other) =>
        childrenAt(other, String(name)).every((it) => it === child || it === other.additionalProperties),
      );
    const like = also.pattern ? matchOf(String(also.pattern), 4, false, random) || undefined : makeWord(random);
    const goal = { nodes: namingNodes(around), also: { type: 'string', ...also }, like };
    const name =
      synthesise({ ...goal, accept }, { random, evaluate }) ?? (also.pattern && synthesise(goal, { random, evaluate }));
    return typeof name === 'string' ? [[name, child]] : [];
  };
  return [
    ...node.properties,
    ...node.patternProperties.flatMap(({ source, node: child }) => nameFor(child, { pattern: source }, [node])),
    ...nameFor(node.additionalProperties, {}, [node]),
    ...nameFor(node.unevaluatedProperties, {}, around),
  ];
}

function* itemSites(site: Site, wanted: (node: SchemaNode) => boolean, grower: Grower): Generator<Site> {
  const { tuple, items, unevaluatedItems, contains } = site.node;
  const { evaluate } = grower.judge;
  const listOf = (minItems: number): Site | undefined => refit(site, { also: { type: 'array', minItems } }, grower);
  const tuples = inForce(site.nodes, site.value ?? [], evaluate).map((node) => node.tuple.length);
  const indexed = [...tuple.entries(), [tuple.length, items], [Math.max(...tuples), unevaluatedItems]] as const;
  for (const [index, child] of indexed) {
    const list = child && wanted(child) ? (listOf(index + 1) ?? listOf(index)) : undefined;
    if (child && list) yield siteOfPart(list, index, child, grower);
  }
  if (contains && wanted(contains.node)) {
    const accept = (list: Json): boolean =>
      Array.isArray(list) && list.filter((item) => satisfies(evaluate, contains.node, item)).length === 1;
    const list = refit(site, { also: { type: 'array' }, like: undefined, accept }, grower);
    if (list) yield* sitesBelow(list, evaluate).filter(({ node }) => node === contains.node);
  }
}

function siteOfPart(site: Site, step: string | number, child: SchemaNode, { judge }: Grower): Site {
  return partSite(site, inForce(site.nodes, site.value ?? null, judge.evaluate), step, child);
}
