import type { CellFigures, Ledger } from '../../../ledger/figures/types.js';
import { resultOf } from '../../../ledger/result.js';
import { COLUMNS, type Row } from '../ledger/columns.js';
import { titleOf } from '../ledger/markdown.js';
import type { Figure, Layer } from '../page.js';
import { shareText, UNKNOWN } from '../text.js';
import { MARK_OF } from '../types.js';
import { FACTS, missedShare, runsBehind } from './facts.js';
import { narrowed } from './lead.js';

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
export function layersOf(ledger: Ledger): Layer[] {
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
      { text: cell.cell, link: runsBehind(whole) },
      ...parts,
      ...(pooled ? [square(whole, name)] : []),
      { text: COLUMNS.expected.text(whole), mark: MARK_OF[resultOf(narrowed(ledger, cell))] },
    ];
  };
  return [...new Set<Name>([first, ...(Object.keys(LAYERS) as Name[])])].map((name) => ({
    ...LAYERS[name],
    title: titleOf(FACTS[name].column, model.scripted),
    header: ['Cell', ...frameworks, ...(pooled ? ['All'] : []), COLUMNS.expected.title],
    rows: cells.map((cell) => rowOf(cell, name)),
  }));
}

function square(row: Row, name: Name): Figure {
  const { count, n } = name === 'missed' ? missedShare(row.figures) : { count: row.figures[name], n: row.figures.n };
  if (count === null || n === 0) return { text: UNKNOWN };
  return { text: shareText({ count, n }), share: count / n, link: runsBehind(row, FACTS[name].column) };
}
