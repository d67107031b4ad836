import type { Counts } from './types.js';

/** With no prototype, since a category is a user's text and may be `constructor`. */
export function noCounts<Key extends string>(): Counts<Key> {
  return Object.create(null);
}

export function count<Key extends string>(counts: Counts<Key>, key: Key, times = 1): void {
  counts[key] = (counts[key] ?? 0) + times;
}

/** The most frequent first, then by name. */
export function ranked<Key extends string>(counts: Counts<Key>): [Key, number][] {
  return (Object.entries(counts) as [Key, number][]).sort(([a, m], [b, n]) => n - m || (a < b ? -1 : 1));
}

/** As a ledger stores them: a plain object whose order does not depend on that of the runs. */
export function settled<Key extends string>(counts: Counts<Key>): Counts<Key> {
  return Object.fromEntries(ranked(counts)) as Counts<Key>;
}

/** One run that could not be observed leaves the count unknown. */
export function countIf(total: number | null, fact: boolean | null): number | null {
  return total === null || fact === null ? null : total + Number(fact);
}
