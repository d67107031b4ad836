import seedrandom from 'seedrandom';

export type Seed = number | string;

export interface Random {
  /** In [0, 1). */
  next(): number;
  /** From `min` to `max`, both included. */
  integer(min: number, max: number): number;
  pick<T>(items: readonly T[]): T;
  shuffle<T>(items: readonly T[]): T[];
}

/** One stream a purpose, so that a draw added for one purpose moves no other. */
export function createRandom(seed: Seed, purpose: string): Random {
  const next = seedrandom.alea(`${purpose}\0${seed}`);
  const integer = (min: number, max: number): number => min + Math.floor(next() * (max - min + 1));
  return {
    next: () => next(),
    integer,
    pick<T>(items: readonly T[]): T {
      if (items.length === 0) throw new RangeError('Cannot pick from an empty list.');
      return items[integer(0, items.length - 1)] as T;
    },
    shuffle: (items) =>
      items
        .map((item) => ({ item, rank: next() }))
        .sort((a, b) => a.rank - b.rank)
        .map(({ item }) => item),
  };
}
