import type { Json } from '../../base/json.js';
import type { Assertion } from '../../spec/schema/assertions.js';
import type { SchemaNode } from '../../spec/schema/graph.js';
import { conjuncts } from './synthesis/demands.js';

/** A place in a valid document at which a subschema applies. */
export interface Site {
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

export function rootSite(node: SchemaNode, good: Json): Site {
  return { node, nodes: [node], avoid: [], value: good, base: good, put: (value) => value, via: '' };
}

/** The same place, holding another valid value. */
export function withValue(site: Site, value: Json): Site {
  return value === site.value ? site : { ...site, value, base: site.put(value) };
}

export function useOf({ node, via }: Pick<Site, 'node' | 'via'>): string {
  return `${node.pointer}\0${via}`;
}

export function assertionsAt(site: Site): Assertion[] {
  return conjuncts(site.nodes).flatMap((node) => node.assertions);
}
