import type { Json } from '../../base/json.js';
import type { Assertion } from './assertions.js';
import { kindOf } from './values.js';

/** One broken keyword. */
export interface Fault {
  pointer: string;
  /** `kind`: the value is another sort of thing. `tag`: it misses an `enum` or a `const`. `barred`: it meets `false`. */
  miss?: 'kind' | 'tag' | 'barred';
  /** How many levels below the evaluated value the keyword broke. */
  depth: number;
  /** How many values at that depth broke it. */
  count: number;
}

export function faultOf({ pointer, keyword, argument }: Assertion, value: Json): Fault {
  if (keyword === 'type') return { pointer, miss: 'kind', depth: 0, count: 1 };
  if (keyword === 'false') return { pointer, miss: 'barred', depth: 0, count: 1 };
  if (keyword !== 'enum' && keyword !== 'const') return { pointer, depth: 0, count: 1 };
  const allowed = keyword === 'enum' ? (argument as Json[]) : [argument];
  return {
    pointer,
    miss: allowed.some((other) => kindOf(other) === kindOf(value)) ? 'tag' : 'kind',
    depth: 0,
    count: 1,
  };
}

/**
 * Of alternatives that all failed, the one that the value was evidently meant for: the only nearest, which a single
 * keyword keeps it from. With none, the blame stays on `anyOf`, `oneOf` or `contains` itself.
 */
export function meantFor<T extends { faults: Fault[] }>(alternatives: readonly T[]): T | undefined {
  const [nearest, next] = alternatives
    .filter(({ faults }) => !faults.some(({ miss, depth }) => (miss === 'kind' || miss === 'barred') && depth === 0))
    .map((alternative) => ({
      alternative,
      distance: sum(alternative.faults, weightOf),
      extent: sum(alternative.faults, extentOf),
    }))
    .sort((a, b) => a.distance - b.distance || a.extent - b.extent);
  if (!nearest || (nearest.distance === next?.distance && nearest.extent === next.extent)) return undefined;
  const pointers = new Set(nearest.alternative.faults.map(({ pointer }) => pointer));
  return pointers.size === 1 ? nearest.alternative : undefined;
}

function sum(faults: readonly Fault[], measure: (fault: Fault) => number): number {
  return faults.reduce((total, fault) => total + measure(fault), 0);
}

/** Unions are told apart by a tag, or else by the properties that they allow or require, so these weigh most. */
function weightOf({ miss, depth }: Fault): number {
  if (miss === 'tag' && depth <= 1) return 100;
  if (miss === 'barred' && depth === 1) return 10;
  return depth === 0 ? 2 : 1;
}

/** Settles a tie by how much of the value is amiss: more where more parts are, nearer the top, or wrong as a whole. */
function extentOf({ miss, depth, count }: Fault): number {
  return (count * (miss === 'kind' || miss === 'barred' ? 2 : 1)) / 2 ** depth;
}
