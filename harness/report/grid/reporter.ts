import { deriveLedger, type Ledger } from '../../../ledger/derive.js';
import { resultOfLedger } from '../../../ledger/result.js';
import { markupText } from '../../base/markup.js';
import { excerpt } from '../../base/printable.js';
import { fenced, leadBlocks } from '../formats/markdown.js';
import { LEGEND, tableOf } from '../ledger/markdown.js';
import { sectionsOf } from '../ledger/sections.js';
import { sentences } from '../ledger/sentences.js';
import { renderTerminal } from '../ledger/terminal.js';
import type { CsvRow, Reporter, TestCase } from '../types.js';
import { FACTS } from './facts.js';
import { leadOf, narrowed } from './lead.js';
import { gridPage } from './page.js';
import { type Run, readRuns, shipmentOf } from './runs.js';
import { sentenceOf } from './story.js';

export const gridReporter: Reporter = {
  terminal: async (dir, colour) => renderTerminal(await deriveLedger(dir), { colour }),
  page: gridPage,
  rows: gridRows,

  async summary(dir) {
    const { ledger, samplesOf } = await readSamples(dir);
    const [gate, ...others] = sectionsOf(ledger);
    const troubled = ledger.cells.filter((cell) => resultOfLedger(narrowed(ledger, cell)) !== 'pass');
    const samples = troubled.flatMap(({ cell }) => samplesOf(cell));
    return [
      ...leadBlocks(leadOf(ledger)),
      ...(gate ? [tableOf(gate, ledger), LEGEND] : []),
      ...(samples.length > 0 ? ['### Runs to look at', fenced(samples)] : []),
      ...others.map((section) =>
        [`<details><summary>${markupText(section.title)}</summary>`, tableOf(section, ledger), '</details>'].join(
          '\n\n',
        ),
      ),
    ];
  },

  async suite(dir) {
    const { ledger, samplesOf } = await readSamples(dir);
    const tests = ledger.cells.map((cell): TestCase => {
      const name = cell.cell;
      if (cell.n + cell.missing === 0) return { name, result: 'skipped', message: 'It has no run here.', details: [] };
      const own = narrowed(ledger, cell);
      const [, ...told] = sentences(own);
      return { name, result: resultOfLedger(own), message: told[0] ?? '', details: [...told, ...samplesOf(name)] };
    });
    const { name, plan, model } = ledger;
    return {
      name: `mustfail.run.${name}`,
      properties: { plan, model: model.name, scripted: `${model.scripted}` },
      tests,
    };
  },
};

const RUNS_A_CELL = 3;
const MAX_QUOTED = 400;

interface Sampled {
  ledger: Ledger;
  /** Lines on a cell's first few runs that missed their expectation, or else on those that were not measured. */
  samplesOf(cell: string): string[];
}

async function readSamples(dir: string): Promise<Sampled> {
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
async function gridRows(dir: string): Promise<CsvRow[]> {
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
