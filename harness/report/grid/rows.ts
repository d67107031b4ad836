import type { CsvRow } from '../types.js';
import { FACTS } from './facts.js';
import { type Run, readRuns, shipmentOf } from './runs.js';

type Field = (run: Run) => CsvRow[number];

const FIELDS: Record<string, Field> = {
  cell: (run) => run.cell,
  framework: (run) => run.framework,
  seed: (run) => run.seed,
  scripted: (run) => run.scripted,
  delivery: ({ figures }) => figures.delivery,
  guard: ({ figures }) => figures.guard,
  ending: ({ figures }) => figures.ending,
  ...Object.fromEntries(
    Object.entries(FACTS).map(([name, { holds }]): [string, Field] => [name, (run) => holds(run.figures)]),
  ),
  attempts: ({ figures }) => figures.spending.attempts,
  calls: ({ figures }) => figures.spending.calls,
  tokensIn: ({ figures }) => figures.spending.tokens?.input ?? null,
  tokensOut: ({ figures }) => figures.spending.tokens?.output ?? null,
  cost: ({ figures }) => figures.spending.cost,
  artifact: ({ trace }) => trace.events.findLast((event) => event.type === 'verification')?.bytes ?? null,
  shipped: (run) => shipmentOf(run)?.bytes ?? null,
  answer: ({ trace }) => trace.end.answer,
  error: ({ trace }) => trace.end.error ?? null,
};

/** One a run. The tasks' own measures come last. */
export async function gridRows(dir: string): Promise<CsvRow[]> {
  const runs: { row: CsvRow; measures: Map<string, CsvRow[number]> }[] = [];
  await readRuns(dir, (run) => {
    const row = Object.values(FIELDS).map((field) => field(run));
    runs.push({ row, measures: new Map(Object.entries(run.figures.measures)) });
  });
  const names = [...new Set(runs.flatMap(({ measures }) => [...measures.keys()]))];
  return [
    [...Object.keys(FIELDS), ...names.map((name) => `measures.${name}`)],
    ...runs.map(({ row, measures }) => [...row, ...names.map((name) => measures.get(name) ?? null)]),
  ];
}
