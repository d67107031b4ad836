import type { Ledger } from '../../../ledger/derive.js';
import { COLUMNS } from '../ledger/columns.js';
import { titleOf } from '../ledger/markdown.js';
import { keyText, sectionsOf } from '../ledger/sections.js';
import type { Figure, Item, Page, Table } from '../page.js';
import { UNKNOWN } from '../text.js';
import type { Tell } from '../types.js';
import { factsOf, runsBehind } from './facts.js';
import { layersOf } from './heat.js';
import { leadOf } from './lead.js';
import { type Run, readRuns } from './runs.js';
import { claimText, deliveryText, storyOf } from './story.js';

const HELD: Figure = { text: 'held', mark: 'good' };
const MISSED: Figure = { text: 'missed', mark: 'bad' };

export async function gridPage(dir: string, tell: Tell): Promise<Page> {
  const items: Item[] = [];
  const ledger = await readRuns(dir, (run) => {
    items.push(itemOf(run));
    tell(storyOf(run));
  });
  const answer = ledger.model.scripted ? 'The scripted answer says' : 'The answer says';
  return {
    lead: leadOf(ledger),
    findings: [],
    layers: layersOf(ledger),
    tables: tablesOf(ledger),
    list: { title: 'Runs', noun: 'run', header: ['Run', 'Delivery', answer, 'Expectation'], items },
  };
}

function itemOf({ id, cell, framework, figures }: Run): Item {
  const { measured, missed, guard, claim, ending } = figures;
  const expectation: Figure = measured ? HELD : { text: 'not measured', mark: 'unsure' };
  return {
    id,
    figures: [
      { text: deliveryText(figures), mark: figures.shippedWrong ? 'bad' : undefined },
      ending === 'answered' ? { text: claimText(claim) } : { text: `no answer: ${ending}`, mark: 'unsure' },
      missed.length > 0 ? MISSED : expectation,
    ],
    facets: {
      cell: [cell],
      framework: framework ? [framework] : [],
      fact: factsOf(figures),
      guard: guard ? [guard] : [],
    },
  };
}

function tablesOf(ledger: Ledger): Table[] {
  return sectionsOf(ledger).map(({ title, keys, columns, rows }) => ({
    title,
    header: [...keys, ...columns.map((column) => titleOf(column, ledger.model.scripted))],
    rows: rows.map((row) => [
      ...keys.map((key) => ({ text: keyText(row, key) })),
      ...columns.map((column): Figure => {
        const text = column.text(row);
        const isFigure = text !== UNKNOWN && column !== COLUMNS.expected && column !== COLUMNS.agree;
        return isFigure ? { text, link: runsBehind(row, column) } : { text };
      }),
    ]),
  }));
}
