// How the runs of a task behind a gate are shown.

import type { CellFigures, Ledger } from '../../../ledger/figures/types.js';
import { resultOfCell } from '../../../ledger/gate/result.js';
import { gateSentences, ofDeliveries, ofTurnLimit } from '../../../ledger/gate/sentences.js';
import { reportOfLedger } from '../../../ledger/result.js';
import { COLUMNS, type Column, cellRows, frameworkRows } from '../../../ledger/text/columns.js';
import { shareText, UNKNOWN } from '../../../ledger/text/figures.js';
import { titleOf as pageTitleOf } from '../../../ledger/text/markdown.js';
import { columnsOf, measureSections, type Section } from '../../../ledger/text/sections.js';
import { counted, listed, printable } from '../../base/printable.js';
import { everythingIn, resultOf } from '../../findings/finding.js';
import type { Figure, Item, Layer } from '../page.js';
import { layOut, MARKS, type Paint } from '../terminal.js';
import { MARK_OF } from '../types.js';
import { FACTS, factsOf, runsBehind } from './facts.js';
import type { CellView } from './kinds.js';
import { square } from './page.js';
import { type Run, shipmentOf } from './runs.js';
import { claimText, deliveryText, falseClaimsOf, sentenceOf, storyOf } from './story.js';
import { stacked, tableOf, titleOf, wrapped } from './terminal.js';

const FOOTNOTE = '* Scripted: these columns show the script, not how a language model behaves.';
const MEASURES_A_TABLE = 4;

const SCRIPTED =
  'No language model took part. The figures about the gate were measured; those about the model show only its script.';

const HELD: Figure = { text: 'held', mark: 'good' };
const MISSED: Figure = { text: 'missed', mark: 'bad' };

export const gateView: CellView = {
  terminal(ledger, paint) {
    const { scripted } = ledger.model;
    return [
      gateTable(ledger, paint),
      ...otherSections(ledger).map(
        (section) => `${paint('bold', printable(section.title))}\n${tableOf(section, scripted)}`,
      ),
      ...(scripted ? [FOOTNOTE] : []),
      [...gateSentences(ledger), ...ofTurnLimit(ledger)].map(wrapped).join('\n'),
    ];
  },
  lead(ledger, { result, findings, notes, accepted }) {
    const names = findings.flatMap(({ cells }) => cells);
    const runs = ledger.runs.filter(({ cell, missed }) => missed && names.includes(cell)).length;
    const finding = {
      fail: `${listed(names)} missed ${names.length === 1 ? 'its' : 'their'} expectation in ${counted(runs, 'run')}.`,
      inconclusive: notes[0]?.summary,
      pass: ofDeliveries(ledger)[0],
    }[result];
    const pass = accepted.length > 0 ? 'No new finding' : 'Every cell as expected';
    return {
      badge: { pass, fail: 'Expectation missed', inconclusive: 'Inconclusive' }[result],
      finding: finding ?? 'The folder holds no run.',
      sentences: [...gateSentences(ledger), ...ofTurnLimit(ledger)],
      purpose: purposeOf(ledger),
      scripted: ledger.model.scripted ? SCRIPTED : undefined,
    };
  },
  layers: layersOf,
  header: ({ model }) => ['Run', 'Delivery', `The ${model.scripted ? 'scripted ' : ''}answer says`, 'Expectation'],
  item: itemOf,
  story: storyOf,
  sentence: sentenceOf,
  shipped: (run) => shipmentOf(run)?.bytes,
  fields(run) {
    const { cell, framework, seed, scripted, figures, trace } = run;
    const { attempts, calls, tokens, cost } = figures.spending;
    return {
      ...{ cell, framework, seed, scripted, delivery: figures.delivery, guard: figures.guard, ending: figures.ending },
      ...Object.fromEntries(Object.entries(FACTS).map(([name, { holds }]) => [name, holds(figures)])),
      ...{ attempts, calls, tokensIn: tokens?.input ?? null, tokensOut: tokens?.output ?? null, cost },
      artifact: trace.events.findLast((event) => event.type === 'verification')?.bytes ?? null,
      shipped: shipmentOf(run)?.bytes ?? null,
      answer: trace.end.answer,
      error: trace.end.error ?? null,
      ...Object.fromEntries(Object.entries(figures.measures).map(([name, value]) => [`measures.${name}`, value])),
    };
  },
};

function purposeOf({ cells }: Ledger): string | undefined {
  const broken = cells.filter(({ setup }) => setup.verifier !== 'real' && setup.verifier !== 'own');
  const unguarded = cells.filter(({ expects }) => expects.shippedWrong).map(({ cell }) => cell);
  const told = [
    broken.length > 0 &&
      `The verifier is deliberately broken in ${broken.length} of ${counted(cells.length, 'cell')}, to show which guards notice.`,
    unguarded.length > 0 &&
      `A wrong artifact is expected to ship in ${listed(unguarded)}, where the guards are too weak to stop it.`,
  ].filter(Boolean);
  return told.length > 0 ? told.join(' ') : undefined;
}

function gateTable(ledger: Ledger, paint: Paint): string {
  const claims: Column = {
    ...COLUMNS.claimsVerified,
    text: ({ figures }) => shareText({ count: figures.claimsVerified, n: figures.n }),
  };
  const columns = [...columnsOf('bytesBound', 'artifactViolated', 'checkRan', 'shippedWrong'), claims, COLUMNS.guard];
  const rows = ledger.cells.map((cell) => {
    const row = { cell, figures: cell };
    const [style, mark] = MARKS[resultOfCell(cell)];
    const expected = `${paint(style, mark)} ${COLUMNS.expected.text(row)}`;
    return [cell.cell, ...columns.map((column) => stacked(column.text(row))), expected];
  });
  return layOut(['Cell', ...columns.map((column) => titleOf(column, ledger.model.scripted)), 'Expected'], rows);
}

function otherSections(ledger: Ledger): Section[] {
  const model: Section = {
    title: 'The model, with 95% intervals',
    keys: ['Cell'],
    columns: columnsOf('claimsVerified', 'saysVerified', 'saysDelivered', 'notAttempted'),
    rows: cellRows(ledger),
  };
  const parts = frameworkRows(ledger.frameworks).filter(({ figures }) => figures.n > 0);
  const usage: Section = {
    title: 'Usage',
    keys: ['Framework'],
    columns: columnsOf('runs', 'shippedWrong', 'errors', 'calls', 'input', 'output', 'cost').concat({
      ...COLUMNS.stops,
      text: (row) => COLUMNS.stops.text(row).replaceAll(', ', ' '),
    }),
    rows: parts.length === 1 && parts[0]?.figures.n === ledger.total.n ? parts : [...parts, { figures: ledger.total }],
  };
  return [...(ledger.model.scripted ? [] : [model]), ...measureSections(ledger).flatMap(split), usage];
}

function split(section: Section): Section[] {
  const tables = Math.ceil(section.columns.length / MEASURES_A_TABLE);
  return Array.from({ length: tables }, (_, index) => ({
    ...section,
    columns: section.columns.slice(index * MEASURES_A_TABLE, (index + 1) * MEASURES_A_TABLE),
  }));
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
function layersOf(ledger: Ledger, descriptions: ReadonlyMap<string, string>): Layer[] {
  const { total, cells, model } = ledger;
  const findings = everythingIn(reportOfLedger(ledger));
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
      {
        text: COLUMNS.expected.text(whole),
        mark: MARK_OF[resultOf(findings.filter((one) => one.cells.includes(cell.cell)))],
      },
    ];
  };
  return [...new Set<Name>([first, ...(Object.keys(LAYERS) as Name[])])].map((name) => ({
    ...LAYERS[name],
    title: pageTitleOf(FACTS[name].column, model.scripted),
    header: ['Cell', ...frameworks, ...(pooled ? ['All'] : []), COLUMNS.expected.title],
    rows: cells.map((cell) => rowOf(cell, name)),
  }));
}
