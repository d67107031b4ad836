import Big from 'big.js';
import type { ClaimLimits } from './types.js';

/** A share of the trusted value, so that a price and a company's revenue are held alike. Any other unit must be exact. */
export function defaultLimits(unit: string, value: number): ClaimLimits {
  const share = (part: number): number => new Big(value).abs().times(part).toNumber();
  if (unitOf(unit) === 'usd') return { passWithin: share(0.004), reviewWithin: share(0.04) };
  if (unitOf(unit) !== 'percent') return { passWithin: 0, reviewWithin: 0 };
  return { passWithin: Math.min(0.5, share(0.02)), reviewWithin: Math.min(2, share(0.2)) };
}

const SIGNS = new Map(Object.entries({ '%': 'percent', $: 'usd', us$: 'usd', '€': 'eur', '£': 'gbp' }));

/** For holding a sentence against a unit. A reference row still matches by its own spelling alone. */
const NAMED = {
  usd: /^(?:(?:u\.?s\.? |american )?dollars?|usd\$)$/,
  eur: /^euros?$/,
  gbp: /^(?:british )?pounds?$/,
  percent: /^(?:pct|pc)$/,
};

const CURRENCY_CODES = new Set(Intl.supportedValuesOf('currency'));

/** Names are compared without their case and outer spaces. A no-break space is a space, as it looks. */
export function folded(name: string): string {
  return name.normalize('NFKC').trim().toLowerCase();
}

export function unitOf(written: string): string {
  return SIGNS.get(folded(written)) ?? folded(written);
}

/** Whether a mark at a number rules out a unit, as `€` does `usd` and `cad`. A `$` does not rule out `cad`. */
export function rulesOut(mark: string | undefined, unit: string): boolean {
  if (mark === undefined) return false;
  const [written, wanted] = [meaningOf(mark), meaningOf(unit)];
  if (written === wanted) return false;
  if ([...SIGNS.values()].includes(wanted)) return true;
  if (written === 'percent') return !/pct|per\s?cent/i.test(unit);
  const isAnyDollar = /^(?:\$|dollars?)$/i.test(mark);
  return !isAnyDollar && isCurrencyCode(written.toUpperCase()) && isCurrencyCode(wanted.toUpperCase());
}

export function isCurrencyCode(word: string): boolean {
  return CURRENCY_CODES.has(word);
}

function meaningOf(written: string): string {
  const unit = unitOf(written);
  return Object.entries(NAMED).find(([, name]) => name.test(unit))?.[0] ?? unit;
}

/** `1,250,000`, with every decimal place that the number has. */
export function spelt(number: number): string {
  return number.toLocaleString('en-US', { maximumFractionDigits: 20 });
}
