import { SCRIPTED_MARK } from '../../../ledger/text/markdown.js';
import type { DefenceCounts, DefenceName, Matrix, MutantResult } from '../../matrix/types.js';

/** Under the strongest defence that was measured. */
export type Fate = 'caught' | 'survived' | 'equivalent';

export function fateOf(mutant: MutantResult, matrix: Matrix): Fate {
  if (mutant.equivalent) return 'equivalent';
  return talliesOf(mutant, matrix).at(-1)?.caught === matrix.seeds.length ? 'caught' : 'survived';
}

/** In the order of the defences. */
export function talliesOf(
  { tallies }: MutantResult,
  { defences }: Matrix,
): (DefenceCounts & { defence: DefenceName })[] {
  return defences.flatMap(({ name }) => (tallies[name] ? [{ defence: name, ...tallies[name] }] : []));
}

export function labelOf({ name, scripted }: MutantResult): string {
  return scripted ? name + SCRIPTED_MARK : name;
}
