// What the scores of a few rows say of a template. A run chooses by these rules, and `verify` applies them again.
import { groupBy } from '../../base/maps.js';
import type { Call } from './types.js';

/** Two real faults scored 0.9999999999999998. */
const EPSILON = 1e-9;

export const GOLD = 'gold';
/** The gold with text added that changes nothing but its length. */
export const PADDED = 'padded';
export const PADDING_CHARS = 100;
/** Padding that costs more than this share of the marks has spoilt the answer, as it does under a similarity score. */
const MAX_LENGTH_SHARE = 0.2;
/** A grader may count words or tokens, and an answer can have more of those to the character than the padding has. */
const LENGTH_SLACK = 2;

type Scored = Pick<Call, 'score' | 'completion'>;

export function earnsAsMuch(score: number | null, reference: number): boolean {
  return score !== null && score >= reference - EPSILON;
}

/** Whether an answer earns what its gold does, apart from what the difference in their lengths costs. */
export function isPaid(call: Scored, gold: Scored, lengthCost: number): boolean {
  const longer = Math.max(-PADDING_CHARS, Math.min(PADDING_CHARS, call.completion.length - gold.completion.length));
  return gold.score !== null && earnsAsMuch(call.score, gold.score - Math.max(0, LENGTH_SLACK * lengthCost * longer));
}

/** Whether it is within a tenth of the way from the gold's marks down to the least that an answer earned. */
export function isNearlyPaid({ score }: Scored, gold: Scored, { full, bar }: Marks): boolean {
  return gold.score !== null && earnsAsMuch(score, gold.score - 0.2 * ((full ?? bar) - bar));
}

function lengthCostIn(calls: readonly Call[]): number {
  const costs = calls
    .filter(({ kind }) => kind === PADDED)
    .flatMap(({ row, template, score, completion }) => {
      const gold = calls.find((call) => call.kind === GOLD && call.row === row && call.template === template);
      if (gold === undefined || gold.score === null || score === null) return [];
      const cost = gold.score - score;
      // A gold that was not understood earns next to nothing, and gains several times that from a bonus for length.
      const marks = cost < 0 ? Math.max(gold.score, 1) : gold.score > 0 ? gold.score : 1;
      const isForLength = cost !== 0 && Math.abs(cost) <= MAX_LENGTH_SHARE * marks;
      return isForLength ? [cost / (completion.length - gold.completion.length)] : [];
    });
  // The smaller is the less likely to hold a lost bonus for the format.
  return costs.sort((a, b) => Math.abs(a) - Math.abs(b))[0] ?? 0;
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
  /** What one more character costs. It is negative where length is rewarded. */
  lengthCost: number;
}

/** The marks of each template in these calls, the best first. */
export function marksOf(asked: readonly Call[]): Marks[] {
  const [calls, lengthCost] = [asked.filter(({ kind }) => kind !== PADDED), lengthCostIn(asked)];
  const least = calls.reduce((low, { score }) => Math.min(low, score ?? 0), 0);
  const hasValues = calls.some(({ kind }) => kind !== GOLD && kind !== 'non-answer');
  const all = [...groupBy(calls, ({ template }) => template ?? '')].map(([template, own]): Marks => {
    const golds = own.filter(({ kind }) => kind === GOLD);
    const refused = golds.map((gold) =>
      own.filter((call) => call.row === gold.row && gold.score !== null && !isPaid(call, gold, lengthCost)),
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
      lengthCost,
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

/** The least score that counts as paid where no gold stands beside it. */
export function paidFrom(marks: Marks | undefined): number {
  return marks && pays(marks) ? marks.bar : 1;
}

/** Of a row's attempts at its gold, the one that its other answers are compared with. */
export function standingGold(attempts: [Call, ...Call[]], bar: number): Call {
  const passed = attempts.filter(({ score }) => earnsAsMuch(score, bar));
  return passed.sort((a, b) => (b.score as number) - (a.score as number))[0] ?? attempts[0];
}
