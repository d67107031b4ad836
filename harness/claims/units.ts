import type { ClaimLimits } from './types.js';

/** Any other unit must be exact. */
export const DEFAULT_LIMITS: Record<string, ClaimLimits> = {
  usd: { passWithin: 5000, reviewWithin: 50_000 },
  percent: { passWithin: 0.5, reviewWithin: 2 },
};

const SIGNS = new Map(Object.entries({ '%': 'percent', $: 'usd', us$: 'usd', '€': 'eur', '£': 'gbp' }));

/** Names are compared without their case and outer spaces. A no-break space is a space, as it looks. */
export function folded(name: string): string {
  return name.normalize('NFKC').trim().toLowerCase();
}

export function unitOf(written: string): string {
  return SIGNS.get(folded(written)) ?? folded(written);
}

/** Whether a number's own mark rules out a unit, as `€` does `usd`. A `$` does not rule out `cad`. */
export function rulesOut(mark: string | undefined, unit: string): boolean {
  if (mark === undefined || unitOf(mark) === unitOf(unit)) return false;
  return [...SIGNS.values()].includes(unitOf(unit)) || (mark === '%' && !/pct|per\s?cent/i.test(unit));
}

/** `1,250,000`, with every decimal place that the number has. */
export function spelt(number: number): string {
  return number.toLocaleString('en-US', { maximumFractionDigits: 20 });
}
