import { isObject, type Json } from '../../base/json.js';
import { assertionsOf } from '../../spec/schema/assertions.js';
import { childrenAt } from '../../spec/schema/children.js';
import type { Evaluate } from '../../spec/schema/evaluate.js';
import { graphOf, type SchemaNode } from '../../spec/schema/graph.js';
import type { Site } from './site.js';
import { inForce, satisfies } from './synthesis/demands.js';
import { namingNodes, nodesAt } from './synthesis/objects.js';

/** Of a long list or a large object, this many parts at the start are visited, with the middle one and the last. */
const LEADING_PARTS = 100;

/** The sites just below a site that its value already has. */
export function sitesBelow(site: Site, evaluate: Evaluate): Site[] {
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
export interface Conditional {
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

export function enter(site: Site, { node, when, unless }: Conditional): Site {
  const isAlternative = site.isAlternative || site.node.anyOf.includes(node) || site.node.oneOf.includes(node);
  return { ...site, node, nodes: [...site.nodes, ...when, node], avoid: [...site.avoid, ...unless], isAlternative };
}

function inPlace(site: Site, node: SchemaNode): Site {
  return { ...site, node };
}

/** The site of one property or item, which the value need not have yet. `around` is what is in force on the value. */
export function partSite(site: Site, around: SchemaNode[], step: string | number, node: SchemaNode): Site {
  const whole = site.value ?? null;
  const put = (part: Json): Json =>
    site.put(Array.isArray(whole) ? whole.toSpliced(Number(step), 1, part) : { ...(whole as object), [step]: part });
  const value = Object.hasOwn(Object(whole), step) ? Object(whole)[step] : undefined;
  const nodes = [...new Set([node, ...nodesAt(around, step)])];
  return { base: site.base, via: site.via, node, nodes, avoid: [], value, put };
}

function partSites(site: Site, value: Json, evaluate: Evaluate): Site[] {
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
function containedSite(site: Site, around: SchemaNode[], evaluate: Evaluate): Site[] {
  const wanted = site.node.contains?.node;
  if (!wanted || !Array.isArray(site.value)) return [];
  const matching = site.value.flatMap((item, index) => (satisfies(evaluate, wanted, item) ? [index] : []));
  return matching.length === 1 ? matching.map((index) => partSite(site, around, index, wanted)) : [];
}

/** The name of the last undeclared property, as a value that can be replaced. With none, a property is added. */
export function nameSite(site: Site, around: SchemaNode[]): Site[] {
  const { node, value } = site;
  if (!node.propertyNames || !isObject(value)) return [];
  const name = Object.keys(value).findLast((name) => around.every((other) => !other.properties.has(name)));
  const key = name ?? '';
  const { [key]: held = '', ...others } = value;
  const put = (other: Json): Json => site.put(typeof other === 'string' ? { ...others, [other]: held } : value);
  const { base, via } = site;
  return [{ base, via, node: node.propertyNames, nodes: namingNodes(around), avoid: [], value: name, put }];
}
