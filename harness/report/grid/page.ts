import type { Figures, Ledger } from '../../../ledger/figures/types.js';
import { kindOf } from '../../../ledger/kinds.js';
import { COLUMNS, type LedgerRow } from '../../../ledger/text/columns.js';
import { shareText, UNKNOWN } from '../../../ledger/text/figures.js';
import { titleOf } from '../../../ledger/text/markdown.js';
import { keyText } from '../../../ledger/text/sections.js';
import type { Figure, Table } from '../page.js';
import { FACTS, missedShare, runsBehind } from './facts.js';

export function tablesOf(ledger: Ledger): Table[] {
  return kindOf(ledger)
    .sections(ledger)
    .map(({ title, keys, columns, rows }) => ({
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

export function square(row: LedgerRow, name: keyof typeof FACTS & keyof Figures): Figure {
  const { count, n } = name === 'missed' ? missedShare(row.figures) : { count: row.figures[name], n: row.figures.n };
  if (count === null || n === 0) return { text: UNKNOWN };
  return { text: shareText({ count, n }), share: count / n, link: runsBehind(row, FACTS[name].column) };
}
