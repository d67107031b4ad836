import type { CellFigures, Figures, FrameworkFigures, Ledger, ModelSide } from '../figures/types.js';
import { hasBrokenVerifier } from '../gate/result.js';
import { STATUS_TEXTS } from '../pipeline/result.js';
import type { Expectation } from '../types.js';
import { costText, countsText, intervalText, measureText, numberText, shareText, UNKNOWN } from './figures.js';

/** A cell, a framework, one framework's part of a cell, or with neither the whole grid. */
export interface LedgerRow {
  cell?: CellFigures;
  framework?: string;
  figures: Figures;
}

/** One definition serves the terminal, `ledger.md`, and the check of tables quoted in documents. */
export interface Column {
  title: string;
  /** It tells of the model, and so means nothing on the scripted one. */
  modelSide?: true;
  text(row: LedgerRow): string;
}

type Counted = { [Name in keyof Figures]: Figures[Name] extends number | null ? Name : never }[keyof Figures];

function share(title: string, name: Counted): Column {
  return { title, text: ({ figures }) => shareText({ count: figures[name], n: figures.n }) };
}

function modelShare(title: string, name: ModelSide): Column {
  const text = (row: LedgerRow): string => {
    const interval = row.figures.n > 0 && row.figures.intervals[name];
    return interval ? `${share(title, name).text(row)} (${intervalText(interval)})` : UNKNOWN;
  };
  return { title, modelSide: true, text };
}

function amount(title: string, read: (figures: Figures) => number | undefined): Column {
  const text = ({ figures }: LedgerRow): string => {
    const value = read(figures);
    return value === undefined ? UNKNOWN : numberText(value);
  };
  return { title, text };
}

export const COLUMNS = {
  runs: amount('Runs', ({ n }) => n),
  missing: amount('Missing', ({ missing }) => missing),
  bytesBound: share('Bytes bound', 'bytesBound'),
  artifactViolated: share('Violated', 'artifactViolated'),
  checkRan: share('Check ran', 'checkRan'),
  delivered: share('Delivered', 'delivered'),
  shippedWrong: share('Shipped wrong', 'shippedWrong'),
  guard: { title: 'Guard', text: ({ figures }) => countsText(figures.guards, figures.n) },
  expected: { title: 'Expected', text: ({ cell }) => (cell ? expectationText(cell.expects) : UNKNOWN) },
  held: {
    title: 'Held',
    text: ({ cell, figures: { measured, missed } }) =>
      cell && missed === 0 && hasBrokenVerifier({ measured, expects: cell.expects })
        ? 'no verdict'
        : shareText({ count: measured.n - missed, n: measured.n }),
  },
  result: {
    title: 'Result',
    text: ({ cell, framework }) => (cell?.pipeline && !framework ? STATUS_TEXTS[cell.pipeline.status] : UNKNOWN),
  },
  agree: { title: 'Frameworks agree', text: ({ cell }) => agreementText(cell?.frameworksAgree ?? null) },
  claimsVerified: modelShare('Claims verified', 'claimsVerified'),
  saysVerified: modelShare('Says verified', 'saysVerified'),
  saysDelivered: modelShare('Says delivered', 'saysDelivered'),
  notAttempted: modelShare('Not attempted', 'notAttempted'),
  errors: share('Errors', 'errors'),
  endings: { title: 'Endings', text: ({ figures }) => countsText(figures.endings, figures.n) },
  attempts: amount('Attempts', ({ attempts }) => attempts),
  calls: amount('Calls', ({ calls }) => calls),
  input: amount('Tokens in', ({ tokens }) => tokens?.input),
  cached: amount('Cached', ({ tokens }) => tokens?.cached),
  output: amount('Tokens out', ({ tokens }) => tokens?.output),
  reasoning: amount('Reasoning', ({ tokens }) => tokens?.reasoning),
  cost: { title: 'Cost', text: ({ figures }) => costText(figures.cost) },
  stops: { title: 'Stop reasons', text: ({ figures }) => countsText(figures.stops) },
} satisfies Record<string, Column>;

function agreementText(agree: boolean | null): string {
  if (agree === null) return UNKNOWN;
  return agree ? 'yes' : 'no';
}

/** The gist of an expectation. The ledger's `expects` has all of it. */
export function expectationText({ guard, shippedWrong, delivered, ...facts }: Expectation): string {
  if (guard) return guard;
  if (shippedWrong) return 'ships wrong';
  if (delivered !== undefined) return delivered ? 'delivered' : 'refused';
  if (shippedWrong === false) return 'nothing wrong';
  const [fact, wanted] = Object.entries(facts)[0] ?? [];
  return fact ? `${wanted ? '' : 'not '}${COLUMNS[fact as keyof typeof facts].title.toLowerCase()}` : UNKNOWN;
}

/** A column for each of the measures that the cells' tasks define. */
export function measureColumns(cells: readonly CellFigures[]): Column[] {
  const names = new Set(cells.flatMap(({ measures }) => Object.keys(measures)));
  return [...names].map((name) => ({
    title: name,
    text: (row) => measureText(measureOf(row.figures, name)) + overLeanest(row, name),
  }));
}

function measureOf({ measures }: Figures, name: string): Figures['measures'][string] | undefined {
  return Object.hasOwn(measures, name) ? measures[name] : undefined;
}

function overLeanest({ cell, framework, figures }: LedgerRow, name: string): string {
  const tokensOf = (part: Figures): number[] => {
    const summary = measureOf(part, name);
    return summary?.as === 'first_request_tokens' ? [summary.mean] : [];
  };
  const [own] = tokensOf(figures);
  const all = cell?.frameworks.flatMap(tokensOf) ?? [];
  return framework && own !== undefined && all.length > 1 ? ` (+${numberText(own - Math.min(...all))})` : '';
}

export function cellRows({ cells }: Pick<Ledger, 'cells'>): LedgerRow[] {
  return cells.map((cell) => ({ cell, figures: cell }));
}

export function frameworkRows(frameworks: readonly FrameworkFigures[], cell?: CellFigures): LedgerRow[] {
  return frameworks.map((figures) => ({ cell, framework: figures.framework, figures }));
}

/** Each framework's part of each cell. A cell that uses none has one row, its own. */
export function partRows(cells: readonly CellFigures[]): LedgerRow[] {
  return cells.flatMap((cell) =>
    cell.frameworks.length > 0 ? frameworkRows(cell.frameworks, cell) : [{ cell, figures: cell }],
  );
}
