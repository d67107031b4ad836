import { deriveLedger } from '../../../ledger/derive.js';
import type { Ledger } from '../../../ledger/figures/types.js';
import { readPlan } from '../../../ledger/folder.js';
import { kindOf } from '../../../ledger/kinds.js';
import { type GridFinding, reportOfLedger } from '../../../ledger/result.js';
import { readTerms } from '../../../ledger/terms.js';
import { headline, textTableOf } from '../../../ledger/text/markdown.js';
import { firstPlace } from '../../audit/origin.js';
import { counted, excerpt, printable } from '../../base/printable.js';
import { everythingIn, type Report } from '../../findings/finding.js';
import { note, quote } from '../blocks.js';
import { baselineLines, entryOf } from '../entries.js';
import { recordsToRows } from '../formats/csv.js';
import type { Item, Lead } from '../page.js';
import { painter, wrap } from '../terminal.js';
import { type CsvRow, MARK_OF, type Reporter } from '../types.js';
import { FACTS } from './facts.js';
import { viewOf } from './kinds.js';
import { tablesOf } from './page.js';
import { type Run, readRuns } from './runs.js';
import { wrapped } from './terminal.js';

const RUNS_SHOWN = 3;
const MAX_QUOTED = 400;

/** The ledger for a terminal 100 columns wide. */
export function renderTerminal(
  ledger: Ledger,
  { colour = false, report = reportOfLedger(ledger) }: { colour?: boolean; report?: Report<GridFinding> } = {},
): string {
  const paint = painter(colour);
  const blocks = [
    paint('bold', wrap(printable(headline(ledger)))),
    ...viewOf(ledger).terminal(ledger, paint),
    baselineSentences(report).map(wrapped).join('\n'),
  ];
  return `${blocks.filter(Boolean).join('\n\n')}\n`;
}

export const gridReporter: Reporter = {
  async terminal(dir, colour) {
    const ledger = await deriveLedger(dir);
    return renderTerminal(ledger, { colour, report: reportOfLedger(ledger, readTerms(dir)) });
  },

  async view(dir, tell) {
    const [items, descriptions, samples]: [Item[], Map<string, string>, Map<string, Sample[]>] = [
      [],
      new Map(),
      new Map(),
    ];
    const ledger = await readRuns(dir, (run) => {
      keepSample(samples, run);
      if (!tell) return;
      descriptions.set(run.cell, run.rules.cell.description);
      items.push(viewOf(run.plan).item(run));
      tell(viewOf(run.plan).story(run));
    });
    const [kind, view, report] = [kindOf(ledger), viewOf(ledger), reportOfLedger(ledger, readTerms(dir))];
    const { name, plan, model, cells } = ledger;
    const place = firstPlace([readPlan(dir).pipeline?.file ?? '']);
    return {
      id: `run.${name}`,
      properties: { plan, model: model.name, scripted: `${model.scripted}`, [kind.name]: kind.baselineName(ledger) },
      lead: leadOf(ledger, report),
      entries: everythingIn(report).map((finding) => {
        const { cells, runs = [], summary, fault } = finding;
        const own = cells.flatMap((cell) => samples.get(cell) ?? []);
        const shown = own.filter(({ id, missed }) => (finding.runs ? runs.includes(id) : !missed)).slice(0, RUNS_SHOWN);
        const lines = shown.flatMap((sample) => sample.lines).join('\n');
        const blocks = [...(fault ? [note(fault)] : []), ...(lines ? [quote('Runs to look at:', lines)] : [])];
        const link = runs[0] ? { open: runs[0] } : undefined;
        return { ...entryOf(finding, cells, { title: summary, link, blocks }), place };
      }),
      subjects: cells.map((cell) => ({
        name: cell.cell,
        skipped: cell.n + cell.missing === 0 || kind.isExempt?.(cell),
      })),
      tables: kind
        .sections(ledger)
        .map((section, index) => ({ ...textTableOf(section, ledger), legend: index === 0 ? kind.legend : undefined })),
      overview: tell && {
        layers: view.layers(ledger, descriptions),
        tables: tablesOf(ledger),
        list: { title: 'Runs', noun: 'run', header: view.header(ledger), items },
      },
    };
  },

  async rows(dir) {
    const records: Record<string, CsvRow[number]>[] = [];
    await readRuns(dir, (run) => void records.push(viewOf(run.plan).fields(run)));
    return recordsToRows(records);
  },
};

function leadOf(ledger: Ledger, report: Report<GridFinding>): Lead {
  const own = viewOf(ledger).lead(ledger, report);
  const sentences = [...own.sentences, ...baselineSentences(report)];
  return {
    ...own,
    name: ledger.name,
    mark: MARK_OF[report.result],
    headline: headline(ledger),
    sentences: sentences.filter((sentence) => sentence !== own.finding),
  };
}

/** The ledger's own sentences know of no baseline, so these end with the result. */
function baselineSentences(report: Report<GridFinding>): string[] {
  const { result, findings, accepted } = report;
  const count = findings.length > 0 ? counted(findings.length, 'new finding') : 'no new finding';
  const last = `${result.toUpperCase()}: ${count}. The baseline accepts ${accepted.length}.`;
  return [...baselineLines(report), ...(accepted.length > 0 ? [last] : [])];
}

/** A run that missed its expectation, or that could not show whether it holds. */
interface Sample {
  id: string;
  missed: boolean;
  lines: string[];
}

/** Keeps the first few of each sort in each cell. */
function keepSample(samples: Map<string, Sample[]>, run: Run): void {
  const { id, cell, plan, figures, trace, scripted } = run;
  const [missed, kept] = [figures.missed.length > 0, samples.get(cell) ?? []];
  if (!missed && figures.measured && !FACTS.errors.holds(figures)) return;
  if (kept.filter((sample) => sample.missed === missed).length === RUNS_SHOWN) return;
  const { answer, error } = trace.end;
  const texts = { Shipped: viewOf(plan).shipped(run), [scripted ? 'Scripted answer' : 'Answer']: answer, Error: error };
  const quoted = Object.entries(texts).flatMap(([name, text]) =>
    text ? `  ${name}: ${excerpt(text, MAX_QUOTED)}` : [],
  );
  samples.set(cell, [
    ...kept,
    { id, missed, lines: [`${id}: ${viewOf(plan).sentence(run)}`, ...quoted].map(printable) },
  ]);
}
