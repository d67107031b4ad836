import { isObject, type Json, type JsonObject } from '../../base/json.js';
import type { SchemaBundle } from '../types.js';
import { type Assertion, assertionsOf, refusal } from './assertions.js';
import { keywordsIn } from './drafts.js';
import { checkExpansion } from './limits.js';
import { patternTest } from './patterns.js';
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

export interface Graph {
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
