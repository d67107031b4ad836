import { MustfailError } from '../../base/error.js';
import { isObject, type Json, type JsonObject } from '../../base/json.js';
import type { SchemaBundle } from '../types.js';
import { type Assertion, assertionsOf, patternTest, refusal } from './assertions.js';
import { keywordsIn } from './drafts.js';
import { type Documents, type Location, openDocuments } from './references.js';

/** One subschema with its references resolved, in a shape that is the same for every draft. */
export interface SchemaNode extends Subschemas {
  pointer: string;
  keywords: JsonObject;
  assertions: Assertion[];
}

interface Subschemas {
  refs: SchemaNode[];
  allOf: SchemaNode[];
  anyOf: SchemaNode[];
  oneOf: SchemaNode[];
  not?: SchemaNode;
  condition?: SchemaNode;
  whenTrue?: SchemaNode;
  whenFalse?: SchemaNode;
  dependents: [string, SchemaNode][];
  properties: Map<string, SchemaNode>;
  patternProperties: { source: string; matches: (name: string) => boolean; node: SchemaNode }[];
  additionalProperties?: SchemaNode;
  unevaluatedProperties?: SchemaNode;
  propertyNames?: SchemaNode;
  tuple: SchemaNode[];
  /** For the items after the tuple. */
  items?: SchemaNode;
  unevaluatedItems?: SchemaNode;
  contains?: { node: SchemaNode; evaluates: boolean };
}

interface Graph {
  root: SchemaNode;
  nodes: SchemaNode[];
  /** Where the `$ref` of each schema object leads. */
  links: Map<Json, Location>;
}

/** For each dynamic anchor, the outermost place that has set it on the way to a subschema. */
type Scope = ReadonlyMap<string, Location>;

const graphs = new WeakMap<SchemaBundle, Graph>();

export function graphOf(bundle: SchemaBundle): Graph {
  const read = (file: string): Json | undefined => (Object.hasOwn(bundle.files, file) ? bundle.files[file] : undefined);
  const graph = graphs.get(bundle) ?? buildGraph(openDocuments(bundle.root, read));
  graphs.set(bundle, graph);
  return graph;
}

/** `check` sees each target of a reference before it is read. */
export function buildGraph(documents: Documents, check?: (target: Location) => void): Graph {
  const nodes = new Map<string, SchemaNode>();
  const links = new Map<Json, Location>();
  const checked = new Set<string>();
  const unlinked: [SchemaNode, Location, Scope][] = [];

  function nodeAt(location: Location, outer: Scope): SchemaNode {
    const { pointer, schema, resource } = location;
    const scope = resource.dynamicAnchors.size > 0 ? new Map([...resource.dynamicAnchors, ...outer]) : outer;
    const key = [pointer, ...[...scope.values()].map((anchor) => anchor.pointer).sort()].join('\0');
    const known = nodes.get(key);
    if (known) return known;
    const keywords = isObject(schema) ? keywordsIn(schema, resource.draft) : {};
    const assertions = schema === false ? [refusal(pointer)] : assertionsOf(keywords, pointer);
    const child = (...path: string[]): SchemaNode => nodeAt(documents.inside(location, path), scope);
    const node = { pointer, keywords, assertions, ...subschemas(keywords, location, child) };
    nodes.set(key, node);
    unlinked.push([node, location, scope]);
    return node;
  }

  const root = nodeAt(documents.root, new Map());
  for (const [node, location, scope] of unlinked) {
    for (const keyword of ['$ref', '$recursiveRef', '$dynamicRef']) {
      const reference = node.keywords[keyword];
      if (typeof reference !== 'string') continue;
      const target = documents.resolve(location, keyword, reference);
      const anchor = reference.split('#')[1] ?? '';
      const dynamic = keyword !== '$ref' && target.resource.dynamicAnchors.has(anchor);
      if (keyword === '$ref') links.set(location.schema, target);
      if (!checked.has(target.pointer)) check?.(target);
      checked.add(target.pointer);
      node.refs.push(nodeAt((dynamic && scope.get(anchor)) || target, scope));
    }
  }
  const graph = { root, nodes: [...nodes.values()], links };
  checkExpansion(graph);
  return graph;
}

function subschemas(keywords: JsonObject, location: Location, child: (...path: string[]) => SchemaNode): Subschemas {
  const one = (keyword: string): SchemaNode | undefined => (keyword in keywords ? child(keyword) : undefined);
  const named = (keyword: string): [string, SchemaNode][] =>
    Object.entries(keywords[keyword] ?? {})
      .filter(([, held]) => !Array.isArray(held))
      .map(([name]) => [name, child(keyword, name)]);
  const list = (keyword: string): SchemaNode[] => named(keyword).map(([, node]) => node);
  const oldTuple = Array.isArray(keywords.items);
  const condition = one('if');
  return {
    refs: [],
    allOf: list('allOf'),
    anyOf: list('anyOf'),
    oneOf: list('oneOf'),
    not: one('not'),
    condition,
    whenTrue: condition && one('then'),
    whenFalse: condition && one('else'),
    dependents: [...named('dependencies'), ...named('dependentSchemas')],
    properties: new Map(named('properties')),
    patternProperties: named('patternProperties').map(([source, node]) => ({
      source,
      matches: patternTest(source, node.pointer),
      node,
    })),
    additionalProperties: one('additionalProperties'),
    unevaluatedProperties: one('unevaluatedProperties'),
    propertyNames: one('propertyNames'),
    tuple: list(oldTuple ? 'items' : 'prefixItems'),
    items: one(oldTuple ? 'additionalItems' : 'items'),
    unevaluatedItems: one('unevaluatedItems'),
    contains:
      'contains' in keywords
        ? { node: child('contains'), evaluates: location.resource.draft === '2020-12' }
        : undefined,
  };
}

const present = (nodes: (SchemaNode | undefined)[]): SchemaNode[] => nodes.filter((node) => node !== undefined);

/** The subschemas whose keywords the same value can be blamed for breaking: not those of `not` and `if`. */
export function inPlaceChildren(node: SchemaNode): SchemaNode[] {
  const dependents = node.dependents.map(([, dependent]) => dependent);
  return present([
    ...node.refs,
    ...node.allOf,
    ...node.anyOf,
    ...node.oneOf,
    node.whenTrue,
    node.whenFalse,
    ...dependents,
  ]);
}

/** The subschemas for the properties, property names and items of a value. */
export function partChildren(node: SchemaNode): SchemaNode[] {
  return present([
    ...node.properties.values(),
    ...node.patternProperties.map((pattern) => pattern.node),
    node.additionalProperties,
    node.unevaluatedProperties,
    node.propertyNames,
    ...node.tuple,
    node.items,
    node.unevaluatedItems,
    node.contains?.node,
  ]);
}

/** What a node asks of one property or item, apart from `unevaluated*` and `contains`. */
export function childrenAt(node: SchemaNode, step: string | number): SchemaNode[] {
  if (typeof step === 'number') return present([node.tuple[step] ?? node.items]);
  if (node.patternProperties.length === 0) {
    const child = node.properties.get(step) ?? node.additionalProperties;
    return child ? [child] : [];
  }
  const matching = node.patternProperties.filter(({ matches }) => matches(step)).map((pattern) => pattern.node);
  const named = present([node.properties.get(step), ...matching]);
  return named.length > 0 ? named : present([node.additionalProperties]);
}

/** Subschemas in a chain, such as of references, that stays on one value. */
const MAX_CHAIN = 100;
/** Subschemas that apply to one value, with every reference written out. */
const MAX_EXPANSION = 20_000;

/** Refuses references that loop or multiply without moving into the value, since validation would not end. */
function checkExpansion(graph: Graph): void {
  const measured = new Map<SchemaNode, { size: number; depth: number }>();
  const open = new Set<SchemaNode>();

  function measure(node: SchemaNode): { size: number; depth: number } {
    const known = measured.get(node);
    if (known) return known;
    const refuse = (reason: string): never => {
      throw new MustfailError('input', `${node.pointer} ${reason}.`);
    };
    const tooDeep = `is in a chain of more than ${MAX_CHAIN} subschemas for one value. Shorten the chain`;
    if (open.has(node)) refuse('refers back to itself without moving into a property or an item. Break the loop');
    if (open.size > MAX_CHAIN) refuse(tooDeep);
    open.add(node);
    const parts = [...inPlaceChildren(node), node.not, node.condition].flatMap((part) => (part ? [measure(part)] : []));
    open.delete(node);
    const size = parts.reduce((sum, part) => sum + part.size, 1);
    const depth = parts.reduce((deepest, part) => Math.max(deepest, part.depth + 1), 0);
    if (depth > MAX_CHAIN) refuse(tooDeep);
    if (size > MAX_EXPANSION) {
      refuse(`applies more than ${MAX_EXPANSION} subschemas to one value. Remove repeated references`);
    }
    measured.set(node, { size, depth });
    return { size, depth };
  }

  for (const node of graph.nodes) measure(node);
}
