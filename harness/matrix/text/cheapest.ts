import { counted, listed } from '../../base/printable.js';
import type { DefenceResult, Matrix, MutantResult } from '../types.js';

export const CROSS_CHECK_CAVEAT =
  'The cross-check sees only faults that the live artifact meets, and only on clauses that code can evaluate. Here each mutant is given an artifact that it gets wrong, which flatters that column.';

/** The defence with the fewest calls that is sure to catch a mutant, and what else a reader should know of it. */
export function cheapestDefence(mutant: MutantResult, matrix: Matrix): { text: string; note?: string } {
  if (mutant.equivalent) return { text: 'not scored' };
  const unsure = unsureDefences(mutant, matrix);
  const sure = matrix.defences.filter((defence) => mutant.caught[defence.name] === 1 && !unsure.includes(defence));
  const byCost = sure.toSorted((a, b) => Math.round(a.calls) - Math.round(b.calls));
  const [first] = byCost;
  if (!first) return { text: 'none is sure', note: whyUnsure(mutant, matrix) };
  if (first.name !== 'cross-check') return { text: withCost(first) };
  const next = byCost.find(({ guards }) => !guards.includes('cross_check'));
  const otherwise = next ? `Without such an artifact: ${withCost(next)}.` : 'No other is sure.';
  return { text: withCost(first), note: `Only when a live artifact meets the fault. ${otherwise}` };
}

/** Why a mutant that a defence caught on every seed still survived a stronger one, if that is so. */
export function whyUnsure(mutant: MutantResult, matrix: Matrix): string | undefined {
  const names = unsureDefences(mutant, matrix).map(({ name }) => `"${name}"`);
  if (names.length === 0) return undefined;
  return `It was caught on all ${counted(matrix.seeds.length, 'seed')} by ${listed(names)}, but that is not sure: a defence with the same guards and more missed it. Whether its fault shows depends on which calls are made and in what order, and each defence makes its own.`;
}

function unsureDefences({ caught }: MutantResult, { defences }: Matrix): DefenceResult[] {
  const missed = defences.filter(({ name }) => caught[name] !== 1);
  return defences.filter(
    ({ name, guards }) =>
      caught[name] === 1 &&
      name !== 'all' &&
      missed.some((other) => guards.every((guard) => other.guards.includes(guard))),
  );
}

function withCost({ name, calls }: DefenceResult): string {
  return `${name}, ${counted(Math.round(calls), 'call')}`;
}
