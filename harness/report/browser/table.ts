import type { Figure, Table } from '../page.js';
import { hrefOf } from './address.js';
import { element, sign } from './dom.js';
import { plotOf } from './plot.js';

const SHADES = 4;

/** `show` is the heat map's layer, which a figure's link keeps. */
export function tableOf({ title, header, rows }: Table, show: string): HTMLElement {
  const shaded = header.map((_, column) => rows.some((row) => row[column]?.share !== undefined));
  const classOf = (column: number): string | false => shaded[column] === true && 'square';
  const titles = header.map((text, column) => element('th', { scope: 'col', class: classOf(column) }, text));
  const body = element('tbody');
  for (const row of rows) {
    const cells = row.map((figure, column) =>
      element(
        column === 0 ? 'th' : 'td',
        { scope: column === 0 && 'row', class: classOf(column), 'data-title': header[column] },
        figureOf(figure, show),
        figure.note && element('small', {}, figure.note),
      ),
    );
    body.append(element('tr', {}, ...cells));
  }
  const table = element('table', { 'aria-label': title }, element('thead', {}, element('tr', {}, ...titles)), body);
  steerByArrows(table);
  return element('div', { class: 'scroll' }, table);
}

function figureOf({ text, mark, link, share, plot }: Figure, show: string): HTMLElement {
  // Only "always" gets the darkest shade, and only "never" none.
  const shade = share === undefined ? undefined : share === 1 ? SHADES : Math.ceil(share * (SHADES - 1));
  const attributes = { class: shade !== undefined && `shade-${shade}` };
  if (!link) return element('span', attributes, sign(mark), text, plot && plotOf(plot));
  return element(
    'a',
    { ...attributes, href: hrefOf({ show, ...link }), tabindex: '-1' },
    sign(mark),
    text,
    plot && plotOf(plot),
  );
}

const MOVES: Record<string, [down: number, right: number]> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
};

/** A table is one stop for the Tab key, and the arrows move among its links. */
function steerByArrows(table: HTMLTableElement): void {
  table.querySelector('a')?.removeAttribute('tabindex');
  table.addEventListener('focusin', ({ target }) => {
    if (!(target instanceof HTMLAnchorElement)) return;
    table.querySelector('a:not([tabindex])')?.setAttribute('tabindex', '-1');
    target.removeAttribute('tabindex');
    // A browser leaves a focused link where it is if any of it is in the box, even under the fixed column.
    if (target.matches(':focus-visible')) target.scrollIntoView({ block: 'nearest', inline: 'nearest' });
  });
  table.addEventListener('keydown', (event) => {
    const move = MOVES[event.key];
    const from = (event.target as Element).closest<HTMLTableCellElement>('td, th');
    if (!move || !from || event.altKey || event.metaKey) return;
    event.preventDefault();
    const row = (from.parentElement as HTMLTableRowElement).rowIndex;
    for (let steps = 1; ; steps++) {
      const cell = table.rows[row + steps * move[0]]?.cells[from.cellIndex + steps * move[1]];
      const link = cell?.querySelector('a');
      if (link || !cell) return link?.focus();
    }
  });
}
