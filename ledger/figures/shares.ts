import { GUARD_NAMES } from '../../harness/gate/types.js';
import type { GateFigures } from './types.js';

export const GATE_SIDE = ['bytesBound', 'artifactViolated', 'checkRan', 'delivered', 'shippedWrong'] as const;

/** `count` is `null` for what was not observed. */
export interface Share {
  count: number | null;
  n: number;
}

/** Every gate-side share by name, with one for each guard, such as `guards.hash`. */
function gateShares(figures: GateFigures): Map<string, Share> {
  const { n, guards } = figures;
  return new Map([
    ...GATE_SIDE.map((name): [string, Share] => [name, { count: figures[name], n }]),
    ...GUARD_NAMES.map((name): [string, Share] => [`guards.${name}`, { count: guards[name] ?? 0, n }]),
  ]);
}

export function sameShare(a: Share, b: Share): boolean {
  return a.count === null || b.count === null ? a.count === b.count : a.count * b.n === b.count * a.n;
}

export interface MovedShare {
  figure: string;
  before: Share;
  after: Share;
}

export function movedShares(before: GateFigures, after: GateFigures): MovedShare[] {
  const later = gateShares(after);
  return [...gateShares(before)]
    .map(([figure, share]) => ({ figure, before: share, after: later.get(figure) as Share }))
    .filter((pair) => !sameShare(pair.before, pair.after));
}
