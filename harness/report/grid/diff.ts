import type { LedgerDiff, ModelChange } from '../../../ledger/diff.js';
import { diffLedgers } from '../../../ledger/diff.js';
import { type Difference, valueText } from '../../../ledger/differences.js';
import type { MovedShare, Share } from '../../../ledger/figures/shares.js';
import { type CellKind, kindOf } from '../../../ledger/kinds.js';
import { reportOfLedger, scopeOf } from '../../../ledger/result.js';
import { COLUMNS } from '../../../ledger/text/columns.js';
import { shareText } from '../../../ledger/text/figures.js';
import { headline } from '../../../ledger/text/markdown.js';
import { groupBy } from '../../base/maps.js';
import { counted, listed, printable } from '../../base/printable.js';
import { diffReports } from '../../findings/diff.js';
import { ledgerAt } from '../../grid/diff.js';
import { changeLines } from '../entries.js';
import type { Paint } from '../terminal.js';
import { layOut, WIDTH, wrap } from '../terminal.js';
import type { Compared } from '../types.js';

/** The figures decide the result: a share at the gate that moved is a change, whichever way it went. */
export async function diffGrids(a: string, b: string): Promise<Compared> {
  const [before, after] = [await ledgerAt(a), await ledgerAt(b)];
  const figures = diffLedgers(before, after);
  const { lookedFor } = scopeOf(after);
  const findings = diffReports(reportOfLedger(before), reportOfLedger(after), {
    lookedFor: ({ id, extent = {} }) => lookedFor({ id, extent }),
  });
  const sides = [`A is ${headline(before)}`, `B is ${headline(after)}`].map(printable).join('\n');
  const changes = changeLines(findings, ({ summary }) => summary).join('\n');
  return {
    result: figures.result,
    data: { ...figures, findings },
    render: (paint) => [sides, renderDiff(figures, paint, kindOf(before)), changes].filter(Boolean).join('\n\n'),
  };
}

export function renderDiff(diff: LedgerDiff, paint: Paint, kind = kindOf({})): string {
  const rowsOf = (side: 'gate' | 'model'): string[][] =>
    diff.cells.flatMap((change) => change[side].map((moved) => rowOf(change.cell, moved)));
  const table = (title: string, header: string[], rows: string[][]): string[] =>
    rows.length > 0 ? [`${paint('bold', title)}\n${layOut(['Cell', 'Figure', 'A', 'B', ...header], rows)}`] : [];
  return [
    ...(diff.plan.length > 0 ? [[paint('bold', 'The plan'), ...planLines(diff.plan)].join('\n')] : []),
    ...table(`The ${kind.name}, on runs that ${kind.counting}`, [], rowsOf('gate')),
    ...table('The model, on all runs', ['Change in points (95% interval)'], rowsOf('model')),
    summary(diff, kind)
      .map((sentence) => wrap(printable(sentence), WIDTH, '  '))
      .join('\n'),
  ].join('\n\n');
}

/** A changed task changes all its cells alike, which is one line. */
function planLines(changes: readonly Difference[]): string[] {
  const textOf = ({ figure, before, after }: Difference): string =>
    `${figure}: ${shortText(before)} → ${shortText(after)}`;
  return [...groupBy(changes, textOf)].map(([text, alike]) => {
    const cells = alike.flatMap(({ cell }) => cell ?? []);
    return wrap(printable(cells.length > 0 ? `${text}, in ${listed(cells)}` : text), WIDTH, '  ');
  });
}

function shortText(value: unknown): string {
  return typeof value === 'string' && /^[0-9a-f]{64}$/.test(value) ? value.slice(0, 12) : valueText(value);
}

function rowOf(cell: string, moved: MovedShare | ModelChange): string[] {
  const { figure, before, after } = moved;
  const title = figure.startsWith('guards.')
    ? figure.replace('guards.', 'Guard ')
    : COLUMNS[figure as keyof typeof COLUMNS].title;
  const row = [printable(cell), title, percentText(before), percentText(after)];
  if (!('interval' in moved)) return row;
  const { low, high } = moved.interval;
  return [...row, `${points(ratio(after) - ratio(before))} (${points(low)} to ${points(high)})`];
}

function ratio({ count, n }: Share): number {
  return (count ?? 0) / n;
}

function percentText(share: Share): string {
  return share.count === null ? 'not observed' : `${shareText(share)} (${Math.round(ratio(share) * 100)}%)`;
}

function points(change: number): string {
  return (change * 100).toLocaleString('en-US', { signDisplay: 'exceptZero', maximumFractionDigits: 0 });
}

function summary({ plan, cells, shared, unmeasured, onlyBefore, onlyAfter }: LedgerDiff, kind: CellKind): string[] {
  const [name, counting] = [`The ${kind.name}`, kind.counting];
  const names = (changes: LedgerDiff['cells']): string => listed(changes.map(({ cell }) => cell));
  const atGate = cells.filter(({ gate }) => gate.length > 0);
  const clear = cells.filter(({ model }) => model.some(({ interval }) => interval.low > 0 || interval.high < 0));
  const modelMoved = cells.some(({ model }) => model.length > 0);
  const compared = counted(shared - unmeasured.length, 'cell');
  return [
    shared > 0 && plan.length === 0 && 'Nothing changed in the plan, which does not record how a model is served.',
    shared === 0 && 'The ledgers share no cell, so nothing was compared.',
    atGate.length > 0 && `${name} moved in ${atGate.length} of ${compared}: ${names(atGate)}.`,
    atGate.length === 0 && shared > unmeasured.length && `${name} did not move in the ${compared} compared.`,
    unmeasured.length > 0 &&
      `${name} could not be compared where a side has no run that ${counting}: ${listed(unmeasured)}.`,
    clear.length > 0 && `The model moved by more than its interval in ${names(clear)}.`,
    modelMoved && clear.length === 0 && 'Every model-side change could be chance.',
    !modelMoved && shared > 0 && 'No model-side share moved.',
    onlyBefore.length > 0 && `Only in A: ${listed(onlyBefore)}.`,
    onlyAfter.length > 0 && `Only in B: ${listed(onlyAfter)}.`,
  ].filter((sentence) => sentence !== false);
}
