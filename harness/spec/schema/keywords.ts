import type { SchemaBundle } from '../types.js';
import { graphOf, inPlaceChildren, partChildren, type SchemaNode } from './graph.js';

/**
 * The clauses of a schema: each keyword that can reject a value, each entry of `required` and each `false` schema.
 * Unused definitions are left out, and so is what stands under `not` or `if`, which no value can be blamed for breaking.
 */
export function keywordPointers(bundle: SchemaBundle): string[] {
  const reached = new Set([graphOf(bundle).root]);
  for (const node of reached) for (const child of [...inPlaceChildren(node), ...partChildren(node)]) reached.add(child);
  return [...new Set([...reached].flatMap(ownPointers))].sort();
}

export function ownPointers(node: SchemaNode): string[] {
  const counting = node.contains ? ['contains', 'minContains', 'maxContains'] : [];
  const idle = node.keywords.minContains === 0 ? ['contains', 'minContains'] : [];
  const judging = ['anyOf', 'oneOf', 'not', ...counting].filter(
    (name) => name in node.keywords && !idle.includes(name),
  );
  const needless = (name: string): boolean => name === 'minContains' && node.keywords.minContains === 1;
  return [
    ...node.assertions.map(({ pointer }) => pointer),
    ...judging.filter((name) => !needless(name)).map((name) => `${node.pointer}/${name}`),
  ];
}
