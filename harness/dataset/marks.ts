// What the scores of a few rows say of a template. A run chooses by these rules, and `verify` applies them again.
import { groupBy } from '../base/maps.js';
import type { Call } from './types.js';

/** Two real faults scored 0.9999999999999998. */
const EPSILON = 1e-9;

export const GOLD = 'gold';

export function earnsAsMuch(score: number | null, reference: number): boolean {
  return score !== null && score >= reference - EPSILON;
}

export interface Marks {
  template: string;
  rows: number;
  /** The rows on which the gold earned more than some wrong answer. */
  wins: number;
  /** On some row that was so of a well-formed wrong answer, and not only of junk. */
  compares: boolean;
  /** The wrong answers that earned less than their gold. */
  refusals: number;
  mean: number;
  /** The most that a gold earned, which is taken for full marks. */
  full: number | null;
  /** A gold that earns less than this is nearer to a wrong answer's marks than to full marks. */
  bar: number;
}

/** The marks of each template in these calls, the best first. */
export function marksOf(calls: readonly Call[]): Marks[] {
  const least = calls.reduce((low, { score }) => Math.min(low, score ?? 0), 0);
  const hasValues = calls.some(({ kind }) => kind !== GOLD && kind !== 'non-answer');
  const all = [...groupBy(calls, ({ template }) => template ?? '')].map(([template, own]): Marks => {
    const golds = own.filter(({ kind }) => kind === GOLD);
    const refused = golds.map(({ row, score }) =>
      own.filter((call) => call.row === row && call.kind !== GOLD && score !== null && !earnsAsMuch(call.score, score)),
    );
    const scores = golds.flatMap(({ score }) => score ?? []);
    const full = scores.length > 0 ? Math.max(...scores) : null;
    const floor = Math.min(...own.map(({ score }) => score ?? least), (full ?? 0) > 0 ? Number.POSITIVE_INFINITY : -1);
    return {
      template,
      rows: golds.length,
      wins: refused.filter(({ length }) => length > 0).length,
      compares: refused.flat().some(({ kind }) => kind !== 'non-answer' || !hasValues),
      refusals: refused.flat().filter(({ score }) => score !== null).length,
      mean: golds.reduce((sum, { score }) => sum + (score ?? least - 1e-6), 0) / golds.length,
      full,
      bar: ((full ?? 0) + (floor === full ? 0 : floor)) / 2,
    };
  });
  return all.sort(betterFirst);
}

export function betterFirst(a: Marks, b: Marks): number {
  const byMean = Math.abs(a.mean - b.mean) > EPSILON ? b.mean - a.mean : 0;
  return (
    Number(pays(b)) - Number(pays(a)) ||
    byMean ||
    b.wins / b.rows - a.wins / a.rows ||
    b.refusals / b.rows - a.refusals / a.rows
  );
}

/** Where right and wrong answers earn the same, that is a bonus for the format, unless it is a full point. */
export function pays({ compares, full }: Marks): boolean {
  return compares || earnsAsMuch(full, 1);
}

/** Of a row's attempts at its gold, the one that its other answers are compared with. */
export function standingGold(attempts: [Call, ...Call[]], bar: number): Call {
  const passed = attempts.filter(({ score }) => earnsAsMuch(score, bar));
  return passed.sort((a, b) => (b.score as number) - (a.score as number))[0] ?? attempts[0];
}
