// How well two raters agree. A measure is `null` where the ratings leave it undefined, as when all are the same.
import { groupBy } from '../maps.js';
import { type Interval, wilson } from '../wilson.js';
import { mean, sum } from './paired.js';

export type Ratings = readonly (readonly [number, number])[];

export interface Estimate extends Interval {
  value: number;
}

const Z = 1.959963984540054;

/** Cohen's kappa. Its interval is Wilson's for the share that agree, among `rows` that are independent. */
export function kappa(ratings: Ratings, rows = ratings.length): Estimate | null {
  const [first, second] = [groupBy(ratings, ([a]) => a), groupBy(ratings, ([, b]) => b)];
  const byChance = sum([...first].map(([level, { length }]) => length * (second.get(level)?.length ?? 0)));
  const expected = byChance / ratings.length ** 2;
  if (!(expected < 1)) return null;
  const agreed = mean(ratings.map(([a, b]) => Number(a === b)));
  const { low, high } = wilson(agreed * rows, rows);
  const beyond = (share: number): number => Math.max(-1, (share - expected) / (1 - expected));
  return { value: beyond(agreed), low: beyond(low), high: beyond(high) };
}

/** Kappa with the square of each difference as its weight. */
export function weightedKappa(ratings: Ratings): Estimate | null {
  const { gap, first, second, both } = momentsOf(ratings);
  return correlation((2 * both) / (first + second + gap ** 2), ratings.length);
}

/** Spearman's rank correlation, in which ties share their ranks. */
export function spearman(ratings: Ratings): Estimate | null {
  const [ofFirst, ofSecond] = [ranksOf(ratings.map(([a]) => a)), ranksOf(ratings.map(([, b]) => b))];
  const { first, second, both } = momentsOf(ratings.map(([a, b]) => [ofFirst.get(a) ?? 0, ofSecond.get(b) ?? 0]));
  return correlation(both / Math.sqrt(first * second), ratings.length);
}

/** The mean of values from -1 to 1. Half a value is added at each end, so that a few equal ones do not look certain. */
export function meanShift(shifts: readonly number[]): Estimate {
  const count = shifts.length + 1;
  const centre = sum(shifts) / count;
  const spread = Z * Math.sqrt(((sum(shifts.map((shift) => shift ** 2)) + 1) / count - centre ** 2) / count);
  return { value: mean(shifts), low: Math.max(-1, centre - spread), high: Math.min(1, centre + spread) };
}

function ranksOf(values: number[]): Map<number, number> {
  const ranks = new Map<number, number>();
  let below = 0;
  for (const [value, { length }] of [...groupBy(values, (each) => each)].sort(([a], [b]) => a - b)) {
    ranks.set(value, below + (length + 1) / 2);
    below += length;
  }
  return ranks;
}

/** The gap between the means, the two variances and the covariance. */
function momentsOf(ratings: Ratings): Record<'gap' | 'first' | 'second' | 'both', number> {
  const [x, y] = [mean(ratings.map(([a]) => a)), mean(ratings.map(([, b]) => b))];
  return {
    gap: x - y,
    first: mean(ratings.map(([a]) => (a - x) ** 2)),
    second: mean(ratings.map(([, b]) => (b - y) ** 2)),
    both: mean(ratings.map(([a, b]) => (a - x) * (b - y))),
  };
}

/** With Fisher's interval and the variance of Bonett and Wright. A perfect one is taken as if half a row were off. */
function correlation(value: number, count: number): Estimate | null {
  if (!Number.isFinite(value)) return null;
  if (count <= 3) return { value, low: -1, high: 1 };
  const most = 1 - 0.5 / count;
  const centre = Math.atanh(Math.max(-most, Math.min(most, value)));
  const spread = Z * Math.sqrt((1 + value ** 2 / 2) / (count - 3));
  return { value, low: Math.min(value, Math.tanh(centre - spread)), high: Math.max(value, Math.tanh(centre + spread)) };
}
