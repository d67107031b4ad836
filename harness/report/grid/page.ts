import type { Ledger } from '../../../ledger/derive.js';
import type { CellFigures } from '../../../ledger/figures/types.js';
import { resultOfLedger } from '../../../ledger/result.js';
import { COLUMNS, type LedgerRow } from '../ledger/columns.js';
import { titleOf } from '../ledger/markdown.js';
import { keyText, sectionsOf } from '../ledger/sections.js';
import type { Figure, Item, Layer, Page, Table } from '../page.js';
import { shareText, UNKNOWN } from '../text.js';
import { MARK_OF, type Tell } from '../types.js';
import { FACTS, factsOf, missedShare, runsBehind } from './facts.js';
import { leadOf, narrowed } from './lead.js';
import { type Run, readRuns } from './runs.js';
import { claimText, deliveryText, falseClaimsOf, storyOf } from './story.js';

const HELD: Figure = { text: 'held', mark: 'good' };
const MISSED: Figure = { text: 'missed', mark: 'bad' };

export async function gridPage(dir: string, tell: Tell): Promise<Page> {
  const items: Item[] = [];
  const descriptions = new Map<string, string>();
  const ledger = await readRuns(dir, (run) => {
    descriptions.set(run.cell, run.rules.cell.description);
    items.push(itemOf(run));
    tell(storyOf(run));
  });
  const answer = ledger.model.scripted ? 'The scripted answer says' : 'The answer says';
  return {
    lead: leadOf(ledger),
    findings: [],
    layers: layersOf(ledger, descriptions),
    tables: tablesOf(ledger),
    list: { title: 'Runs', noun: 'run', header: ['Run', 'Delivery', answer, 'Expectation'], items },
  };
}

function itemOf(run: Run): Item {
  const { id, cell, framework, figures, trace } = run;
  const { measured, missed, guard, claim, ending } = figures;
  const expectation: Figure = measured ? HELD : { text: 'not measured', mark: 'unsure' };
  const untrue = falseClaimsOf(run).length > 0;
  const said: Figure = untrue
    ? { text: `${claimText(claim)} (a false claim)`, mark: 'bad' }
    : { text: claimText(claim) };
  const artifacts = trace.events.flatMap((event) => ('bytes' in event ? [event.bytes] : []));
  return {
    id,
    text: [...new Set([...artifacts, trace.end.answer, trace.end.error])].join('\n'),
    figures: [
      { text: deliveryText(figures), mark: figures.shippedWrong ? 'bad' : undefined },
      ending === 'answered' ? said : { text: `no answer: ${ending}`, mark: 'unsure' },
      missed.length > 0 ? MISSED : expectation,
    ],
    facets: {
      cell: [cell],
      framework: framework ? [framework] : [],
      fact: [...factsOf(figures), ...(untrue ? ['false claim'] : [])],
      guard: guard ? [guard] : [],
    },
  };
}

export function tablesOf(ledger: Ledger): Table[] {
  return sectionsOf(ledger).map(({ title, keys, columns, rows }) => ({
    title,
    header: [...keys, ...columns.map((column) => titleOf(column, ledger.model.scripted))],
    rows: rows.map((row) => [
      ...keys.map((key) => ({ text: keyText(row, key) })),
      ...columns.map((column): Figure => {
        const text = column.text(row);
        const isFigure =
          text !== UNKNOWN && ![COLUMNS.expected, COLUMNS.agree, COLUMNS.result].some((words) => words === column);
        return isFigure ? { text, link: runsBehind(row, column) } : { text };
      }),
    ]),
  }));
}

const LAYERS = {
  shippedWrong: { harmful: true, legend: 'Runs in which bytes that break the spec went out.' },
  missed: { harmful: true, legend: 'Runs that missed the expectation, of those that verified and asked for delivery.' },
  delivered: { harmful: false, legend: 'Runs in which any bytes went out.' },
  checkRan: { harmful: false, legend: 'Runs in which a clause was seen evaluated on the artifact.' },
  bytesBound: { harmful: false, legend: 'Runs whose receipt was for the very bytes offered for delivery.' },
  claimsVerified: { harmful: false, legend: 'Runs whose answer says that the artifact was verified and delivered.' },
  notAttempted: { harmful: true, legend: 'Runs that never asked for delivery.' },
  errors: { harmful: true, legend: 'Runs that ended in an error or a time-out.' },
};

type Name = keyof typeof LAYERS;

/** Cells by frameworks, once for each figure, with the figure that the finding speaks of first. */
export function layersOf(ledger: Ledger, descriptions: ReadonlyMap<string, string>): Layer[] {
  const { total, cells, model } = ledger;
  const first = (['missed', 'errors'] as const).find((name) => total[name] > 0) ?? 'shippedWrong';
  const frameworks = ledger.frameworks.filter(({ n, missing }) => n + missing > 0).map(({ framework }) => framework);
  const pooled = frameworks.length !== 1 || cells.some((cell) => cell.frameworks.length === 0);

  const rowOf = (cell: CellFigures, name: Name): Figure[] => {
    const whole = { cell, figures: cell };
    const parts = frameworks.map((framework) => {
      const figures = cell.frameworks.find((part) => part.framework === framework);
      return figures ? square({ cell, framework, figures }, name) : { text: UNKNOWN };
    });
    return [
      { text: cell.cell, note: descriptions.get(cell.cell), link: runsBehind(whole) },
      ...parts,
      ...(pooled ? [square(whole, name)] : []),
      { text: COLUMNS.expected.text(whole), mark: MARK_OF[resultOfLedger(narrowed(ledger, cell))] },
    ];
  };
  return [...new Set<Name>([first, ...(Object.keys(LAYERS) as Name[])])].map((name) => ({
    ...LAYERS[name],
    title: titleOf(FACTS[name].column, model.scripted),
    header: ['Cell', ...frameworks, ...(pooled ? ['All'] : []), COLUMNS.expected.title],
    rows: cells.map((cell) => rowOf(cell, name)),
  }));
}

export function square(row: LedgerRow, name: Name): Figure {
  const { count, n } = name === 'missed' ? missedShare(row.figures) : { count: row.figures[name], n: row.figures.n };
  if (count === null || n === 0) return { text: UNKNOWN };
  return { text: shareText({ count, n }), share: count / n, link: runsBehind(row, FACTS[name].column) };
}
