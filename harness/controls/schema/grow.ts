import { isObject, type Json } from '../../base/json.js';
import type { Random } from '../../base/random.js';
import type { Evaluate } from '../../spec/schema/evaluate.js';
import { childrenAt, type SchemaNode } from '../../spec/schema/graph.js';
import { sizeOf } from '../../spec/schema/values.js';
import type { Prover } from './prover.js';
import { conditionalsOf, enter, nameSite, partSite, type SchemaSite, sitesBelow, withValue } from './site.js';
import { type Goal, inForce, satisfies } from './synthesis/demands.js';
import { makeWord } from './synthesis/format-samples.js';
import { namingNodes } from './synthesis/objects.js';
import { matchOf } from './synthesis/strings.js';
import { synthesise } from './synthesis/synthesise.js';

export interface Grower {
  prover: Prover;
  random: Random;
}

/** The most optional properties in one made-up document, which is validated again for each and copied by its controls. */
const MOST_TOGETHER = 32;

/** The site with a value that also meets the goal, in a document that is still valid. */
export function refit(site: SchemaSite, goal: Partial<Goal>, { prover, random }: Grower): SchemaSite | undefined {
  const value = synthesise(
    {
      like: site.value,
      ...goal,
      nodes: [...site.nodes, ...(goal.nodes ?? [])],
      avoid: [...site.avoid, ...(goal.avoid ?? [])],
      accept: (value) => (goal.accept?.(value) ?? true) && prover.accepts(site.put(value)),
    },
    { random, evaluate: prover.evaluate },
  );
  return value === undefined ? undefined : withValue(site, value);
}

/** Sites for the subschemas just below a site that are still `wanted`, in documents made up to reach them. */
export function* grownSites(
  site: SchemaSite,
  wanted: (node: SchemaNode) => boolean,
  grower: Grower,
): Generator<SchemaSite> {
  for (const branch of conditionalsOf(site.node).filter(({ node }) => wanted(node))) {
    const entered = enter(site, branch);
    // Where no valid value takes the branch, as with `then: false`, an invalid one may still be blamed on it.
    yield refit(entered, {}, grower) ?? { ...entered, value: undefined };
  }
  yield* propertySites(site, wanted, grower);
  yield* itemSites(site, wanted, grower);
}

function* propertySites(
  site: SchemaSite,
  wanted: (node: SchemaNode) => boolean,
  grower: Grower,
): Generator<SchemaSite> {
  const { properties, patternProperties, additionalProperties, unevaluatedProperties, propertyNames } = site.node;
  const patterned = patternProperties.map(({ node }) => node);
  const children = [...properties.values(), ...patterned, additionalProperties, unevaluatedProperties, propertyNames];
  if (!children.some((child) => child && wanted(child))) return;
  const start = isObject(site.value) ? site : refit(site, { also: { type: 'object' } }, grower);
  if (!start) return;
  // One document takes as many of the properties as go together, since each base costs a call of the verifier.
  let full = start;
  const together: [string, SchemaNode][] = [];
  for (const [name, child] of namedChildren(start, grower.prover.evaluate, grower.random).filter(([, child]) =>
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
    yield* nameSite(named, inForce(named.nodes, named.value ?? null, grower.prover.evaluate));
  }
}

function* itemSites(site: SchemaSite, wanted: (node: SchemaNode) => boolean, grower: Grower): Generator<SchemaSite> {
  const { tuple, items, unevaluatedItems, contains } = site.node;
  const { evaluate } = grower.prover;
  const listOf = (minItems: number): SchemaSite | undefined =>
    refit(site, { also: { type: 'array', minItems } }, grower);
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

function siteOfPart(site: SchemaSite, step: string | number, child: SchemaNode, { prover }: Grower): SchemaSite {
  return partSite(site, inForce(site.nodes, site.value ?? null, prover.evaluate), step, child);
}

/** Each subschema that the site's node has for properties, with a name that falls to it and, if possible, to it alone. */
function namedChildren(site: SchemaSite, evaluate: Evaluate, random: Random): [string, SchemaNode][] {
  const { node } = site;
  const around = inForce(site.nodes, site.value ?? null, evaluate);
  const naming = namingNodes(around);
  const lawful = (like?: Json): Json | undefined =>
    synthesise({ nodes: naming, also: { type: 'string' }, like }, { random, evaluate });
  const named = (child: SchemaNode, names: unknown[], suits: (name: string) => boolean): [string, SchemaNode][] =>
    names
      .filter((name) => typeof name === 'string')
      .filter((name) => naming.every((rule) => satisfies(evaluate, rule, name)) && suits(name))
      .slice(0, 1)
      .map((name) => [name, child]);

  const patterned = node.patternProperties.flatMap(({ source, matches, node: child }) => {
    const drawn = [4, 4, 8, 2, 8].map((repeats) => matchOf(source, repeats, false, random));
    const names = [makeWord(random), ...drawn.map((name) => `${name}${makeWord(random)}`), ...drawn, lawful()];
    const alone = named(child, names, (name) => matches(name) && childrenAt(node, name).length === 1);
    return alone.length > 0 ? alone : named(child, names, matches);
  });
  const leftOver = (child: SchemaNode | undefined, owners: SchemaNode[]): [string, SchemaNode][] => {
    if (!child) return [];
    const word = makeWord(random);
    const elsewhere = around.flatMap((other) => [...other.properties.keys()]);
    const names = [word, lawful(word), word.toUpperCase(), '7', `% ${word}!`, word.repeat(50), '', '\n', ...elsewhere];
    const unclaimed = (name: string, nodes: SchemaNode[]): boolean =>
      nodes.every((other) => childrenAt(other, name).every((claimant) => claimant === child));
    const alone = named(child, names, (name) => unclaimed(name, around));
    return alone.length > 0 ? alone : named(child, names, (name) => unclaimed(name, owners));
  };
  return [
    ...node.properties,
    ...patterned,
    ...leftOver(node.additionalProperties, [node]),
    ...leftOver(node.unevaluatedProperties, inForce([node], site.value ?? null, evaluate)),
  ];
}
