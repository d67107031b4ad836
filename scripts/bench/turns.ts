export function median(values: readonly number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return ((sorted[Math.floor(middle)] ?? Number.NaN) + (sorted[Math.ceil(middle)] ?? Number.NaN)) / 2;
}

/** The median of each figure of each contender. They take turns, so that a busy moment falls on all of them. */
export async function inTurns<Name extends string, Figure extends string>(
  rounds: number,
  contenders: Record<Name, () => Promise<Record<Figure, number>>>,
): Promise<Record<Name, Record<Figure, number>>> {
  const names = Object.keys(contenders) as Name[];
  const samples = new Map(names.map((name): [Name, Record<Figure, number>[]] => [name, []]));
  for (let round = 0; round < rounds; round++) {
    for (const name of names) samples.get(name)?.push(await contenders[name]());
  }
  const medians = [...samples].map(([name, own]) => {
    const figures = Object.keys(own[0] ?? {}) as Figure[];
    return [name, Object.fromEntries(figures.map((figure) => [figure, median(own.map((each) => each[figure]))]))];
  });
  return Object.fromEntries(medians);
}
