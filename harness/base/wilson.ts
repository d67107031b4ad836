export interface Interval {
  low: number;
  high: number;
}

const z = 1.959963984540054;

/** The 95% Wilson score interval of a share, to four places. With no trials it is all of [0, 1]. */
export function wilson(successes: number, trials: number): Interval {
  if (trials === 0) return { low: 0, high: 1 };
  const share = successes / trials;
  const centre = share + z ** 2 / (2 * trials);
  const spread = z * Math.sqrt((share * (1 - share)) / trials + z ** 2 / (4 * trials ** 2));
  const scaled = (value: number): number => Math.max(0, Math.round((value / (1 + z ** 2 / trials)) * 1e4) / 1e4);
  return { low: scaled(centre - spread), high: scaled(centre + spread) };
}
