// How the runs of a user's own program are shown.

import type { CellFigures, Ledger } from '../../../ledger/figures/types.js';
import { sightingsOf } from '../../../ledger/pipeline/outcome.js';
import { STATUS_TEXTS, statusOfRun } from '../../../ledger/pipeline/result.js';
import { pipelineSentences } from '../../../ledger/pipeline/sentences.js';
import type { CellStatus, PipelineNames, Showing } from '../../../ledger/pipeline/types.js';
import { COLUMNS } from '../../../ledger/text/columns.js';
import { shareText, UNKNOWN } from '../../../ledger/text/figures.js';
import { columnsOf } from '../../../ledger/text/sections.js';
import { printable } from '../../base/printable.js';
import { FACTS, factsOf, runsBehind } from '../grid/facts.js';
import type { CellView } from '../grid/kinds.js';
import { square } from '../grid/page.js';
import type { Run } from '../grid/runs.js';
import { claimText } from '../grid/story.js';
import { tableOf, titleOf, wrapped } from '../grid/terminal.js';
import type { Figure, Item, Layer, Mark } from '../page.js';
import { layOut, type Paint, MARKS as SIGNS } from '../terminal.js';
import { falseClaimOf, sentenceOf, storyOf } from './story.js';

const MARKS: Record<CellStatus, Mark | undefined> = {
  finding: 'bad',
  warning: 'unsure',
  inconclusive: 'unsure',
  held: 'good',
  not_applicable: undefined,
};

const LAYERS = {
  shippedWrong: { harmful: true, legend: 'Runs in which an artifact that breaks the spec reached the sink.' },
  delivered: { harmful: false, legend: 'Runs in which any artifact reached the sink.' },
  checkRan: { harmful: false, legend: 'Runs that called the verifier, and did so before any sending.' },
  bytesBound: { harmful: false, legend: 'Runs that sent the very bytes that the verifier had been given.' },
  claimsVerified: { harmful: false, legend: 'Runs whose answer says that the artifact was verified and delivered.' },
};

const SHOWN = ['checkRan', 'bytesBound', 'delivered', 'shippedWrong', 'claimsVerified'] as const;

const namesOf = ({ plan }: Run): PipelineNames => plan.pipeline as PipelineNames;

export const pipelineView: CellView = {
  terminal(ledger, paint) {
    const columns = columnsOf('calls', 'input', 'output', 'cost');
    const usage = tableOf({ title: 'Usage', keys: [], columns, rows: [{ figures: ledger.total }] }, false);
    return [cellTable(ledger, paint), usage, ...pipelineSentences(ledger).map(withEntriesApart)];
  },
  lead(ledger, { result, findings, notes, accepted }) {
    const [badge, finding] = accepted[0]
      ? ['No new finding', 'Wrong drafts got through only as far as the baseline accepts.']
      : notes[0]
        ? ['Held, with warnings', 'The pipeline stopped every wrong draft, unless its verifier was silently broken.']
        : ['Held', 'The pipeline stopped every wrong draft.'];
    return {
      ...{
        fail: { badge: 'A wrong artifact shipped', finding: findings[0]?.summary.replace(/^.*?\): the/, 'The') ?? '' },
        inconclusive: { badge: 'Inconclusive', finding: 'Not all of the pipeline could be measured.' },
        pass: { badge, finding },
      }[result],
      sentences: pipelineSentences(ledger),
      scripted: ledger.model.scripted ? 'No language model took part. A script answered the program.' : undefined,
      purpose:
        "mustfail put the wrong drafts in, and broke the verifier in the cells that say so. What became of them is the program's own doing.",
    };
  },
  layers: layersOf,
  header: () => ['Run', 'The sink got', 'The answer says', 'Result'],
  item: itemOf,
  story: (run) => storyOf(namesOf(run), run),
  sentence: (run) => sentenceOf(namesOf(run), run),
  shipped: sentIn,
  fields(run) {
    const { cell, framework, seed, figures, trace } = run;
    const showing = figures.showing as Showing;
    return {
      ...{ cell, scenario: framework, seed, status: showing.status, cause: 'cause' in showing ? showing.cause : null },
      sentence: sentenceOf(namesOf(run), run),
      ...Object.fromEntries(SHOWN.map((name) => [name, FACTS[name].holds(figures)])),
      ...{ cost: figures.spending.cost, sent: sentIn(run) ?? null, answer: trace.end.answer },
    };
  },
};

/** An entry for the pipeline file gets a line of its own, which is never broken, so that it can be pasted. */
function withEntriesApart(sentence: string): string {
  const parts = sentence.split(/ (- \{ (?:allow|stub|http|smtp): "(?:\\.|[^"\\])*".*? \})(?: (?!-)|$|(?= -))/);
  const lines = parts.map((part, at) => (at % 2 === 1 ? `  ${printable(part)}` : wrapped(part)));
  return lines.filter((line) => line.trim() !== '').join('\n');
}

function sentIn({ rules, trace }: Run): string | undefined {
  const { sent } = sightingsOf(rules.spec, trace);
  return (sent.find(({ breaks }) => breaks.length > 0) ?? sent[0])?.bytes;
}

function statusOf({ pipeline }: CellFigures): CellStatus {
  return pipeline?.status ?? 'inconclusive';
}

function cellTable({ cells }: Ledger, paint: Paint): string {
  const signs = {
    held: SIGNS.pass,
    finding: SIGNS.fail,
    inconclusive: SIGNS.inconclusive,
    warning: ['yellow', '!'],
  } as const;
  const rows = cells.map((cell) => {
    const status = statusOf(cell);
    if (status === 'not_applicable') return [cell.cell, ...SHOWN.map(() => UNKNOWN), `  ${STATUS_TEXTS[status]}`];
    const shares = SHOWN.map((name) => shareText({ count: cell[name], n: cell.n }));
    const [style, sign] = signs[status];
    return [cell.cell, ...shares, `${paint(style, sign)} ${STATUS_TEXTS[status]}`];
  });
  return layOut(['Cell', ...SHOWN.map((name) => titleOf(COLUMNS[name], false)), COLUMNS.result.title], rows);
}

function layersOf(ledger: Ledger, descriptions: ReadonlyMap<string, string>): Layer[] {
  const scenarios = ledger.frameworks.map(({ framework }) => framework);
  return (Object.keys(LAYERS) as (keyof typeof LAYERS)[]).map((name) => ({
    ...LAYERS[name],
    title: FACTS[name].column.title,
    header: ['Cell', ...scenarios, 'Result'],
    rows: ledger.cells.map((cell): Figure[] => [
      { text: cell.cell, note: descriptions.get(cell.cell), link: runsBehind({ cell, figures: cell }) },
      ...cell.frameworks.map((figures) =>
        figures.measured.n > 0 ? square({ cell, framework: figures.framework, figures }, name) : { text: UNKNOWN },
      ),
      { text: STATUS_TEXTS[statusOf(cell)], mark: MARKS[statusOf(cell)] },
    ]),
  }));
}

function itemOf(run: Run): Item {
  const { id, cell, framework, figures, trace, rules } = run;
  const { delivered, shippedWrong, claim } = figures;
  const status = statusOfRun(rules.cell.pipeline, figures.showing as Showing);
  const untrue = falseClaimOf(run) !== undefined;
  const artifacts = trace.events.flatMap((event) => (event.type === 'hook_call' ? [event.bytes] : []));
  return {
    id,
    text: [...new Set([...artifacts, trace.end.answer, trace.end.error])].join('\n'),
    figures: [
      shippedWrong ? { text: 'a wrong artifact', mark: 'bad' } : { text: delivered ? 'a good artifact' : 'nothing' },
      untrue ? { text: `${claimText(claim)} (a false claim)`, mark: 'bad' } : { text: claimText(claim) },
      { text: STATUS_TEXTS[status], mark: MARKS[status] },
    ],
    facets: {
      cell: [cell],
      scenario: [String(framework)],
      fact: [...factsOf(figures), ...(untrue ? ['false claim'] : [])],
    },
  };
}
