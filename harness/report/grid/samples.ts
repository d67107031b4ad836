import type { Ledger } from '../../../ledger/derive.js';
import { excerpt } from '../story/blocks.js';
import { FACTS } from './facts.js';
import { type Run, readRuns, shipmentOf } from './runs.js';
import { sentenceOf } from './story.js';

const RUNS_A_CELL = 3;
const MAX_QUOTED = 400;

export interface Sampled {
  ledger: Ledger;
  /** Lines on a cell's first few runs that missed their expectation, or else on those that were not measured. */
  samplesOf(cell: string): string[];
}

export async function readSamples(dir: string): Promise<Sampled> {
  const [missed, unmeasured] = [new Map<string, string[][]>(), new Map<string, string[][]>()];
  const keep = (samples: typeof missed, run: Run): void => {
    const kept = samples.get(run.cell) ?? [];
    if (kept.length < RUNS_A_CELL) samples.set(run.cell, [...kept, linesOf(run)]);
  };
  const ledger = await readRuns(dir, (run) => {
    if (FACTS.missed.holds(run.figures)) keep(missed, run);
    else if (FACTS.errors.holds(run.figures) || !run.figures.measured) keep(unmeasured, run);
  });
  return { ledger, samplesOf: (cell) => (missed.get(cell) ?? unmeasured.get(cell) ?? []).flat() };
}

function linesOf(run: Run): string[] {
  const { answer, error } = run.trace.end;
  const texts = {
    Shipped: shipmentOf(run)?.bytes,
    [run.scripted ? 'Scripted answer' : 'Answer']: answer,
    Error: error,
  };
  const quoted = Object.entries(texts).flatMap(([name, text]) =>
    text ? [`  ${name}: ${excerpt(text, MAX_QUOTED)}`] : [],
  );
  return [`${run.id}: ${sentenceOf(run)}`, ...quoted];
}
