/** `Map.groupBy`, which Node 20 lacks. */
export function groupBy<T, Key>(items: readonly T[], keyOf: (item: T) => Key): Map<Key, [T, ...T[]]> {
  const groups = new Map<Key, [T, ...T[]]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

export function groupsOf<T>(items: readonly T[], keyOf: (item: T) => unknown): [T, ...T[]][] {
  return [...groupBy(items, keyOf).values()];
}

/** `work`, which must be pure, but not done again while it is given the same text as last time. */
export function rememberingLast<T>(work: (text: string) => T): (text: string) => T {
  let last: { text: string; result: T } | undefined;
  return (text) => {
    if (!last || last.text !== text) last = { text, result: work(text) };
    return last.result;
  };
}
