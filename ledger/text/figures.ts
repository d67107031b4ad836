import type { Interval } from '../../harness/base/wilson.js';
import { ranked } from '../figures/counts.js';
import type { Share } from '../figures/shares.js';
import type { Counts, MeasureSummary } from '../figures/types.js';

/** Stands for what was not observed, which is not the same as 0. */
export const UNKNOWN = '–';

export function shareText({ count, n }: Share): string {
  return count === null || n === 0 ? UNKNOWN : `${count}/${n}`;
}

export function intervalText({ low, high }: Interval): string {
  return `${Math.round(low * 100)}–${Math.round(high * 100)}%`;
}

export function numberText(value: number): string {
  const digits = Math.abs(value) < 10 ? { maximumSignificantDigits: 3 } : { maximumFractionDigits: 1 };
  return value.toLocaleString('en-US', digits);
}

export function costText(cost: number | null): string {
  if (cost === null) return 'unpriced';
  const digits = cost < 1 ? { maximumSignificantDigits: 3 } : { minimumFractionDigits: 2, maximumFractionDigits: 2 };
  return `$${cost.toLocaleString('en-US', digits)}`;
}

/** `hash ×7, receipt ×2`. A count that equals `all` goes without saying. */
export function countsText(counts: Counts<string>, all?: number): string {
  const items = ranked(counts).map(([name, times]) => (times === all ? name : `${name} ×${times}`));
  return items.join(', ') || 'none';
}

export function measureText(summary: MeasureSummary | undefined): string {
  if (!summary) return UNKNOWN;
  if (summary.as === 'category') return countsText(summary.counts);
  return summary.sd === 0 ? numberText(summary.mean) : `${numberText(summary.mean)} ±${numberText(summary.sd)}`;
}
