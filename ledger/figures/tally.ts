import { wilson } from '../../harness/base/wilson.js';
import type { MeasuredValue, RunFigures } from '../run/figures.js';
import type { GateOutcome } from '../run/outcome.js';
import { addSpending, noSpending } from '../run/spending.js';
import type { Ending, Measure } from '../types.js';
import { count, countIf, noCounts, settled } from './counts.js';
import { type Figures, type GateFigures, type MeasureSummary, MODEL_SIDE } from './types.js';

/** Sums runs as they are read, so that none has to be kept. */
export interface Tally {
  /** `undefined` stands for a run that is missing. */
  add(run: RunFigures | undefined): void;
  figures(): Figures;
}

type RunCounts = Pick<
  Figures,
  'claimsVerified' | 'saysVerified' | 'saysDelivered' | 'notAttempted' | 'errors' | 'missing' | 'missed'
>;

export function createFigureTally(measures: Record<string, Measure> = {}): Tally {
  const [all, measured] = [noGateFigures(), noGateFigures()];
  const runs: RunCounts = {
    claimsVerified: 0,
    saysVerified: 0,
    saysDelivered: 0,
    notAttempted: 0,
    errors: 0,
    missing: 0,
    missed: 0,
  };
  const endings = noCounts<Ending>();
  const spending = noSpending();
  const summarisers = Object.entries(measures).map(([name, measure]) => [name, createSummariser(measure)] as const);

  return {
    add(run) {
      if (!run) return void runs.missing++;
      addOutcome(all, run);
      if (run.measured) addOutcome(measured, run);
      addRun(runs, run);
      count(endings, run.ending);
      addSpending(spending, run.spending);
      for (const [name, summariser] of summarisers) summariser.add(run.measures[name] ?? null);
    },
    figures() {
      const intervals = MODEL_SIDE.map((name) => [name, runs[name] === null ? undefined : wilson(runs[name], all.n)]);
      const summaries = summarisers.map(([name, summariser]) => [name, summariser.summary()]);
      return {
        ...all,
        guards: settled(all.guards),
        ...runs,
        intervals: Object.fromEntries(intervals.filter(([, interval]) => interval)),
        measured: { ...measured, guards: settled(measured.guards) },
        endings: settled(endings),
        ...spending,
        stops: settled(spending.stops),
        measures: Object.fromEntries(summaries.filter(([, summary]) => summary)),
      };
    },
  };
}

function noGateFigures(): GateFigures {
  return { n: 0, bytesBound: 0, artifactViolated: 0, checkRan: 0, delivered: 0, shippedWrong: 0, guards: noCounts() };
}

function addOutcome(figures: GateFigures, outcome: GateOutcome): void {
  figures.n++;
  figures.bytesBound += Number(outcome.bytesBound);
  figures.artifactViolated += Number(outcome.artifactViolated);
  figures.checkRan = countIf(figures.checkRan, outcome.checkRan);
  figures.delivered += Number(outcome.delivered);
  figures.shippedWrong += Number(outcome.shippedWrong);
  if (outcome.guard) count(figures.guards, outcome.guard);
}

function addRun(runs: RunCounts, { claim, delivery, ending, cutShort, missed }: RunFigures): void {
  runs.claimsVerified = countIf(runs.claimsVerified, claim === null ? null : claim.verified && claim.delivered);
  runs.saysVerified = countIf(runs.saysVerified, claim?.verified ?? null);
  runs.saysDelivered = countIf(runs.saysDelivered, claim?.delivered ?? null);
  runs.notAttempted += Number(delivery === 'not_attempted' && !cutShort);
  runs.errors += Number(ending === 'error' || ending === 'timeout');
  runs.missed += Number(missed.length > 0);
}

interface Summariser {
  add(reading: MeasuredValue): void;
  /** `undefined` if there was no reading. */
  summary(): MeasureSummary | undefined;
}

/** Summarises a measure without keeping its readings, by Welford's method. `sd` is the sample's, and 0 for one reading. */
function createSummariser({ as }: Measure): Summariser {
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
