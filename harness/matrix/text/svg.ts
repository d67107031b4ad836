import { markupText } from '../../base/markup.js';
import type { Matrix } from '../types.js';
import { headline, linesOf, percent, totalsOf } from './sentences.js';

const [MARGIN, LABEL, COLUMN, ROW, TOP] = [16, 190, 80, 20, 68];

// The picture brings its own background, so it reads on a page of either theme, whichever one the system reports.
const STYLE = [
  'text{font:12px system-ui,sans-serif;fill:#1f2328}.bold{font-weight:600}.middle{text-anchor:middle}',
  '.page{fill:#fff}.never{fill:#eef1f4}.sometimes{fill:#a9c9ee}.always{fill:#0b4f9e}',
  '.tick{fill:none;stroke:#fff;stroke-width:2}',
  '@media(prefers-color-scheme:dark){text{fill:#e6edf3}.page{fill:#0d1117}.never{fill:#1c222b}',
  '.sometimes{fill:#25507f}.always{fill:#8cc2ff}.tick{stroke:#0d1117}}',
].join('');

function text(x: number, y: number, content: string, classes = ''): string {
  return `<text x="${x}" y="${y + 14}"${classes && ` class="${classes}"`}>${markupText(content)}</text>`;
}

/** A tick, a figure or nothing, so that no reader depends on the colour. */
function cell(x: number, y: number, share: number): string {
  const shade = share === 1 ? 'always' : share === 0 ? 'never' : 'sometimes';
  const box = `<rect class="${shade}" x="${x + 1}" y="${y + 1}" width="${COLUMN - 2}" height="${ROW - 2}" rx="3"/>`;
  if (share === 1) return `${box}<path class="tick" d="M${x + COLUMN / 2 - 5} ${y + 10}l3 4 7-8"/>`;
  return share === 0 ? box : box + text(x + COLUMN / 2, y, percent(share), 'middle');
}

export function renderSvg(matrix: Matrix): string {
  const [lines, totals] = [linesOf(matrix), totalsOf(matrix)];
  const left = (column: number): number => MARGIN + LABEL + column * COLUMN;
  const top = (row: number): number => TOP + row * ROW;
  const label = (row: number, name: string, classes = ''): string =>
    text(MARGIN, top(row), [...name].length > 30 ? `${[...name].slice(0, 29).join('')}…` : name, classes);
  const across = (row: number, texts: string[]): string =>
    texts.map((each, column) => text(left(column) + COLUMN / 2, top(row), each, 'middle bold')).join('');
  const legend = [
    'Tick: caught on every seed. Percentage: the share of trials. Blank: never. ×N pools N variants. Judges are scripted.',
    ...(matrix.defences.some(({ name }) => name === 'cross-check')
      ? ['The cross-check sees only faults that the live artifact meets, on clauses that code can evaluate.']
      : []),
  ];
  const legendRow = lines.length + totals.length + 1;
  const [width, height] = [
    Math.max(left(matrix.defences.length), left(7)) + MARGIN,
    top(legendRow + legend.length) + MARGIN,
  ];
  return `${[
    `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" role="img">`,
    `<title>${markupText(headline(matrix))}</title><style>${STYLE}</style>`,
    `<rect class="page" width="${width}" height="${height}" rx="6"/>`,
    text(MARGIN, MARGIN, headline(matrix), 'bold'),
    across(
      -1,
      matrix.defences.map(({ name }) => name),
    ),
    ...lines.map(
      (line, row) =>
        label(row, line.label) + line.shares.map((share, column) => cell(left(column), top(row), share)).join(''),
    ),
    ...totals.map(
      ([name = '', ...texts], index) =>
        label(lines.length + index + 0.5, name, 'bold') + across(lines.length + index + 0.5, texts),
    ),
    ...legend.map((line, row) => text(MARGIN, top(legendRow + row), line)),
    '</svg>',
  ].join('\n')}\n`;
}
