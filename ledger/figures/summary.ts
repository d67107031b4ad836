import type { Reading } from '../run/measures.js';
import type { Measure } from '../types.js';
import { count, noCounts, settled } from './counts.js';
import type { MeasureSummary } from './types.js';

export interface Summariser {
  add(reading: Reading): void;
  /** `undefined` if there was no reading. */
  summary(): MeasureSummary | undefined;
}

/** Summarises a measure without keeping its readings, by Welford's method. `sd` is the sample's, and 0 for one reading. */
export function createSummariser({ as }: Measure): Summariser {
  const counts = noCounts<string>();
  let [n, mean, squares, min, max] = [0, 0, 0, Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY];
  return {
    add(reading) {
      if (typeof reading === 'string') {
        n++;
        count(counts, reading);
      } else if (reading !== null && Number.isFinite(reading)) {
        const step = reading - mean;
        mean += step / ++n;
        squares += step * (reading - mean);
        [min, max] = [Math.min(min, reading), Math.max(max, reading)];
      }
    },
    summary() {
      if (n === 0) return undefined;
      if (as === 'category') return { as, n, counts: settled(counts) };
      const sd = n > 1 ? Math.sqrt(squares / (n - 1)) : 0;
      return { as, n, mean: rounded(mean), sd: rounded(sd), min: rounded(min), max: rounded(max) };
    },
  };
}

/** Adding 0 turns -0, which JSON cannot hold, into 0. */
function rounded(value: number): number {
  return Number(value.toPrecision(10)) + 0;
}
