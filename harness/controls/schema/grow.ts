import { isObject, type Json } from '../../base/json.js';
import type { Random } from '../../base/random.js';
import type { SchemaNode } from '../../spec/schema/graph.js';
import { sizeOf } from '../../spec/schema/values.js';
import { conditionalsOf, enter, nameSite, partSite, sitesBelow } from './descend.js';
import type { Judge } from './judge.js';
import { namedChildren } from './property-names.js';
import { type Site, withValue } from './site.js';
import { inForce, satisfies } from './synthesis/demands.js';
import { type Goal, synthesise } from './synthesis/synthesise.js';

export interface Grower {
  judge: Judge;
  random: Random;
}

/** Each known-bad copies its base, and a base is judged again for each property that it takes. */
const MOST_TOGETHER = 32;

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
    const entered = enter(site, branch);
    // Where no valid value takes the branch, as with `then: false`, an invalid one may still be blamed on it.
    yield refit(entered, {}, grower) ?? { ...entered, value: undefined };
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
  for (const [name, child] of namedChildren(start, grower.judge.evaluate, grower.random).filter(([, child]) =>
    wanted(child),
  )) {
    if (together.length === MOST_TOGETHER) {
      for (const [other, node] of together.splice(0)) yield siteOfPart(full, other, node, grower);
      full = start;
    }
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
  if (propertyNames && wanted(propertyNames)) {
    const also = { type: 'object', minProperties: sizeOf(full.value ?? {}) + 1 };
    const named = refit(full, { also }, grower) ?? full;
    yield* nameSite(named, inForce(named.nodes, named.value ?? null, grower.judge.evaluate));
  }
}

function* itemSites(site: Site, wanted: (node: SchemaNode) => boolean, grower: Grower): Generator<Site> {
  const { tuple, items, unevaluatedItems, contains } = site.node;
  const { evaluate } = grower.judge;
  const listOf = (minItems: number): Site | undefined => refit(site, { also: { type: 'array', minItems } }, grower);
  const tuples = inForce(site.nodes, site.value ?? [], evaluate).map((node) => node.tuple.length);
  const end = Math.max(...tuples, Array.isArray(site.value) ? site.value.length : 0);
  const indexed = [...tuple.entries(), [tuple.length, items], [end, unevaluatedItems]] as const;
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
