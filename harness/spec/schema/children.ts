import type { SchemaNode } from './graph.js';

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
