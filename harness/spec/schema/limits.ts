import { MustfailError } from '../../base/error.js';
import { inPlaceChildren } from './children.js';
import type { Graph, SchemaNode } from './graph.js';

export const MAX_SCHEMA_BYTES = 8 * 1024 * 1024;
export const MAX_FILES = 200;
/** Subschemas in a chain, such as of references, that stays on one value. */
const MAX_CHAIN = 100;
/** Subschemas that apply to one value, with every reference written out. */
const MAX_EXPANSION = 20_000;

/** Refuses references that loop or multiply without moving into the value, since validation would not end. */
export function checkExpansion(graph: Graph): void {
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
