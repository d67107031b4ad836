import type { Ledger } from '../../../ledger/figures/types.js';
import { resultOfCell } from '../../../ledger/result.js';
import { printable } from '../../base/printable.js';
import { layOut, MARKS, type Paint, painter, WIDTH, wrap } from '../terminal.js';
import { shareText, UNKNOWN } from '../text.js';
import { COLUMNS, type Column, cellRows, frameworkRows } from './columns.js';
import { pipelineSentences, STATUS_TEXTS } from './pipeline.js';
import { columnsOf, keyText, measureSections, type Section } from './sections.js';
import { headline, ofTurnLimit, sentences } from './sentences.js';

const FOOTNOTE = '* Scripted: these columns show the script, not how a language model behaves.';
const MEASURES_A_TABLE = 4;

/** The ledger for a terminal 100 columns wide. */
export function renderTerminal(ledger: Ledger, { colour = false }: { colour?: boolean } = {}): string {
  const paint = painter(colour);
  if (ledger.pipeline) return renderPipeline(ledger, paint);
  const { scripted } = ledger.model;
  const blocks = [
    paint('bold', wrap(printable(headline(ledger)))),
    gateTable(ledger, paint),
    ...otherSections(ledger).map(
      (section) => `${paint('bold', printable(section.title))}\n${tableOf(section, scripted)}`,
    ),
    ...(scripted ? [FOOTNOTE] : []),
    [...sentences(ledger), ...ofTurnLimit(ledger)].map((sentence) => wrap(printable(sentence), WIDTH, '  ')).join('\n'),
  ];
  return `${blocks.join('\n\n')}\n`;
}

function renderPipeline(ledger: Ledger, paint: Paint): string {
  const marks = {
    held: MARKS.pass,
    finding: MARKS.fail,
    inconclusive: MARKS.inconclusive,
    warning: ['yellow', '!'],
  } as const;
  const shown = ['checkRan', 'bytesBound', 'delivered', 'shippedWrong', 'claimsVerified'] as const;
  const rows = ledger.cells.map((cell) => {
    const status = cell.pipeline?.status ?? 'inconclusive';
    if (status === 'not_applicable') return [cell.cell, ...shown.map(() => UNKNOWN), `  ${STATUS_TEXTS[status]}`];
    const shares = shown.map((name) => shareText({ count: cell[name], n: cell.n }));
    const [style, mark] = marks[status];
    return [cell.cell, ...shares, `${paint(style, mark)} ${STATUS_TEXTS[status]}`];
  });
  const usage: Section = {
    title: 'Usage',
    keys: [],
    columns: columnsOf('calls', 'input', 'output', 'cost'),
    rows: [{ figures: ledger.total }],
  };
  const blocks = [
    paint('bold', wrap(printable(headline(ledger)))),
    layOut(['Cell', ...shown.map((name) => titleOf(COLUMNS[name], false)), COLUMNS.result.title], rows),
    tableOf(usage, false),
    ...pipelineSentences(ledger).map((sentence) => wrap(printable(sentence), WIDTH, '  ')),
  ];
  return `${blocks.join('\n\n')}\n`;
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

function tableOf({ keys, columns, rows }: Section, scripted: boolean): string {
  return layOut(
    [...keys, ...columns.map((column) => titleOf(column, scripted))],
    rows.map((row) => [...keys.map((key) => keyText(row, key)), ...columns.map((column) => stacked(column.text(row)))]),
  );
}

function titleOf({ title, modelSide }: Column, scripted: boolean): string {
  return printable(title).replace(/ |(?<=_)(?=[^_]*$)/, '\n') + (modelSide && scripted ? '*' : '');
}

/** One item of a tally a line. */
function stacked(text: string): string {
  return printable(text)
    .replace(/(?<=×\d+), /g, '\n')
    .replace(/(.{16,}?×\d+) (?=\S)/g, '$1\n');
}
