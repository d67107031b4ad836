// Exact tests of whether a treatment raises a value, where each row is compared only with itself.

/** The values that one row got with the treatment and without it. */
export interface Stratum {
  treated: number[];
  untreated: number[];
}

/**
 * The chance that the treated values would rank this high or higher, if each row's values had been dealt out by lot.
 * For two values it is the exact Cochran-Mantel-Haenszel test, and with one of each a row, McNemar's. It is one-sided.
 */
export function permutationTest(strata: readonly Stratum[]): number {
  let [chances, observed] = [[1], 0];
  for (const { treated, untreated } of strata) {
    const levels = [...new Set([...treated, ...untreated])].sort((a, b) => a - b);
    if (levels.length < 2) continue;
    const ranks = [...treated, ...untreated].map((value) => levels.indexOf(value));
    observed += sum(ranks.slice(0, treated.length));
    chances = convolved(chances, chancesOfSums(ranks, treated.length));
  }
  return Math.min(1, sum(chances.slice(observed)));
}

/** The one-sided chance of so many `up` or more, if each were a toss of a coin. */
export function signTest(up: number, down: number): number {
  // In logarithms, since a half to the power of a few thousand is no double.
  let [logChance, total] = [-(up + down) * Math.LN2, 0];
  for (let fewer = 0; fewer <= down; fewer++) {
    total += Math.exp(logChance);
    logChance += Math.log((up + down - fewer) / (fewer + 1));
  }
  return Math.min(1, total);
}

/** From -1 to 1: how much more often a treated value is above an untreated one than below it. */
export function shiftOf({ treated, untreated }: Stratum): number {
  return mean(treated.flatMap((value) => untreated.map((other) => Math.sign(value - other))));
}

export function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

/** 0 for no values. */
export function mean(values: readonly number[]): number {
  return values.length === 0 ? 0 : sum(values) / values.length;
}

/** By sum, the chance that `count` of the ranks, drawn by lot, add up to it. */
function chancesOfSums(ranks: number[], count: number): number[] {
  const ways = Array.from({ length: count + 1 }, (_, drawn): number[] => (drawn === 0 ? [1] : []));
  for (const rank of ranks) {
    for (let drawn = count; drawn > 0; drawn--) {
      const [fewer, own] = [ways[drawn - 1], ways[drawn]] as [number[], number[]];
      for (const [total, found = 0] of fewer.entries()) own[total + rank] = (own[total + rank] ?? 0) + found;
    }
  }
  const found = Array.from(ways[count] ?? [], (each = 0) => each);
  const all = sum(found);
  return found.map((each) => each / all);
}

function convolved(first: number[], second: number[]): number[] {
  const both = new Array<number>(first.length + second.length - 1).fill(0);
  for (const [i, a] of first.entries()) for (const [j, b] of second.entries()) both[i + j] = (both[i + j] ?? 0) + a * b;
  return both;
}
