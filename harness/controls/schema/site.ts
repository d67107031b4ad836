import { isObject, type Json } from '../../base/json.js';
import { type Assertion, assertionsOf } from '../../spec/schema/assertions.js';
import type { Evaluate } from '../../spec/schema/evaluate.js';
import { childrenAt, graphOf, type SchemaNode } from '../../spec/schema/graph.js';
import { conjuncts, inForce, satisfies } from './synthesis/demands.js';
import { namingNodes, nodesAt } from './synthesis/objects.js';

/** A place in a valid document at which a subschema applies. */
export interface SchemaSite {
  node: SchemaNode;
  /** All that is asked of the value here, `node` included. */
  nodes: SchemaNode[];
  /** Alternatives that the value must keep failing, for `node` to decide its fate. */
  avoid: SchemaNode[];
  /** Whether `node` applies here as part of a branch of `anyOf` or `oneOf`. */
  isAlternative?: boolean;
  /** `undefined` where no value is valid, as under `additionalProperties: false`. */
  value: Json | undefined;
  base: Json;
  /** The document with another value at this place. */
  put(value: Json): Json;
  /** The last `$ref` on the way here, which tells apart the uses of one definition. */
  via: string;
}

export function rootSite(node: SchemaNode, good: Json): SchemaSite {
  return { node, nodes: [node], avoid: [], value: good, base: good, put: (value) => value, via: '' };
}

/** The same place, holding another valid value. */
export function withValue(site: SchemaSite, value: Json): SchemaSite {
  return value === site.value ? site : { ...site, value, base: site.put(value) };
}

export function useOf({ node, via }: Pick<SchemaSite, 'node' | 'via'>): string {
  return `${node.pointer}\0${via}`;
}

export function assertionsAt(site: SchemaSite): Assertion[] {
  return conjuncts(site.nodes).flatMap((node) => node.assertions);
}

/** Of a long list or a large object, this many parts at the start are visited, with the middle one and the last. */
const LEADING_PARTS = 100;

/** The sites just below a site that its value already has. */
export function sitesBelow(site: SchemaSite, evaluate: Evaluate): SchemaSite[] {
  const { node, value } = site;
  const referred = node.refs.map((target) => ({ ...inPlace(site, target), via: node.pointer }));
  const always = [...referred, ...node.allOf.map((part) => inPlace(site, part))];
  if (value === undefined) return always;
  const taken = conditionalsOf(node).filter(
    ({ when, unless }) =>
      when.every((other) => satisfies(evaluate, other, value)) &&
      !unless.some((other) => satisfies(evaluate, other, value)),
  );
  return [...always, ...taken.map((branch) => enter(site, branch)), ...partSites(site, value, evaluate)];
}

/** A subschema that decides the fate of a value only under some circumstances. */
interface Conditional {
  node: SchemaNode;
  when: SchemaNode[];
  unless: SchemaNode[];
}

export function conditionalsOf({
  anyOf,
  oneOf,
  condition,
  whenTrue,
  whenFalse,
  dependents,
}: SchemaNode): Conditional[] {
  const alternatives = [anyOf, oneOf].flatMap((list) =>
    list.map((node) => ({ node, when: [node], unless: list.filter((other) => other !== node) })),
  );
  return [
    ...alternatives,
    ...(condition && whenTrue ? [{ node: whenTrue, when: [condition], unless: [] }] : []),
    ...(condition && whenFalse ? [{ node: whenFalse, when: [], unless: [condition] }] : []),
    ...dependents.map(([name, node]) => ({ node, when: [having(name)], unless: [] })),
  ];
}

const ANYTHING = graphOf({ root: true, files: {} }).root;

function having(name: string): SchemaNode {
  return { ...ANYTHING, assertions: assertionsOf({ type: 'object', required: [name] }, 'goal') };
}

export function enter(site: SchemaSite, { node, when, unless }: Conditional): SchemaSite {
  const isAlternative = site.isAlternative || site.node.anyOf.includes(node) || site.node.oneOf.includes(node);
  return { ...site, node, nodes: [...site.nodes, ...when, node], avoid: [...site.avoid, ...unless], isAlternative };
}

function inPlace(site: SchemaSite, node: SchemaNode): SchemaSite {
  return { ...site, node };
}

/** The site of one property or item, which the value need not have yet. `around` is what is in force on the value. */
export function partSite(site: SchemaSite, around: SchemaNode[], step: string | number, node: SchemaNode): SchemaSite {
  const whole = site.value ?? null;
  const put = (part: Json): Json =>
    site.put(Array.isArray(whole) ? whole.toSpliced(Number(step), 1, part) : { ...(whole as object), [step]: part });
  const value = Object.hasOwn(Object(whole), step) ? Object(whole)[step] : undefined;
  const nodes = [...new Set([node, ...nodesAt(around, step)])];
  return { base: site.base, via: site.via, node, nodes, avoid: [], value, put };
}

function partSites(site: SchemaSite, value: Json, evaluate: Evaluate): SchemaSite[] {
  if (typeof value !== 'object' || value === null) return [];
  const { node } = site;
  const around = inForce(site.nodes, value, evaluate);

  const unevaluated = Array.isArray(value) ? node.unevaluatedItems : node.unevaluatedProperties;
  const plain = { ...node, unevaluatedItems: undefined, unevaluatedProperties: undefined };
  const evaluated = new Set(unevaluated ? evaluate(plain, value).evaluated : []);
  const all: (string | number)[] = Array.isArray(value) ? [...value.keys()] : Object.keys(value);
  const visited = (step: string | number, index: number): boolean =>
    index < LEADING_PARTS || index === all.length >> 1 || index === all.length - 1 || node.properties.has(String(step));
  const steps = all.filter(visited);
  const parts = steps.flatMap((step) => {
    const leftOver = unevaluated && !evaluated.has(step);
    return (leftOver ? [unevaluated] : childrenAt(node, step)).map((child) => partSite(site, around, step, child));
  });
  return [
    ...parts,
    ...containedSite(site, around, evaluate),
    ...nameSite(site, around).filter((it) => it.value !== undefined),
  ];
}

/** The item on which `contains` rests, if it rests on one. */
function containedSite(site: SchemaSite, around: SchemaNode[], evaluate: Evaluate): SchemaSite[] {
  const wanted = site.node.contains?.node;
  if (!wanted || !Array.isArray(site.value)) return [];
  const matching = site.value.flatMap((item, index) => (satisfies(evaluate, wanted, item) ? [index] : []));
  return matching.length === 1 ? matching.map((index) => partSite(site, around, index, wanted)) : [];
}

/** The name of the last undeclared property, as a value that can be replaced. With none, a property is added. */
export function nameSite(site: SchemaSite, around: SchemaNode[]): SchemaSite[] {
  const { node, value } = site;
  if (!node.propertyNames || !isObject(value)) return [];
  const name = Object.keys(value).findLast((name) => around.every((other) => !other.properties.has(name)));
  const key = name ?? '';
  const { [key]: held = '', ...others } = value;
  const put = (other: Json): Json => site.put(typeof other === 'string' ? { ...others, [other]: held } : value);
  const { base, via } = site;
  return [{ base, via, node: node.propertyNames, nodes: namingNodes(around), avoid: [], value: name, put }];
}
