import type { CellFigures, Ledger } from './figures/types.js';

export type Result = 'pass' | 'fail' | 'inconclusive';

/** A finding outranks what could not be measured. */
export function worstOf(results: readonly Result[]): Result {
  return (['fail', 'inconclusive'] as const).find((result) => results.includes(result)) ?? 'pass';
}

/** A shard may be dealt none of a cell's runs, and that leaves nothing unmeasured. */
export function isUnmeasured({ n, missing, measured }: CellFigures): boolean {
  return measured.n === 0 && n + missing > 0;
}

/** Whether the gate did what its cells expect. */
export function resultOf({ cells, total }: Ledger): Result {
  if (total.missed > 0) return 'fail';
  return total.errors > 0 || total.missing > 0 || cells.some(isUnmeasured) ? 'inconclusive' : 'pass';
}
