import { counted } from '../../base/printable.js';
import type { Figure, Overview, Query } from '../page.js';
import { changed } from './address.js';
import { element } from './dom.js';
import { filtersView, matching } from './filters.js';
import { tableOf } from './table.js';
import type { View } from './view.js';

const ITEMS_A_PAGE = 25;

export function listView({ title, noun, header, items }: Overview['list']): View {
  const filters = filtersView(items);
  const count = element('span', { class: 'quiet', role: 'status' });
  const results = element('div');
  const place = element('span');
  const [previous, next] = [element('button', {}, '← Previous'), element('button', {}, 'Next →')];
  const pager = element('nav', { class: 'pager', 'aria-label': 'Pages' }, previous, place, next);
  let [page, drawn] = [1, ''];
  previous.addEventListener('click', () => location.replace(changed({ page: `${page - 1}` })));
  next.addEventListener('click', () => location.replace(changed({ page: `${page + 1}` })));

  function update({ open: _open, ...query }: Query): void {
    // A story hands the focus back to the link that opened it, so that link must still be there.
    if (drawn === JSON.stringify(query)) return;
    drawn = JSON.stringify(query);
    filters.update(query);
    const found = matching(items, query);
    const pages = Math.max(1, Math.ceil(found.length / ITEMS_A_PAGE));
    page = Math.min(pages, Math.max(1, Math.trunc(Number(query.page)) || 1));
    const rows = found
      .slice((page - 1) * ITEMS_A_PAGE, page * ITEMS_A_PAGE)
      .map(({ id, figures }): Figure[] => [{ text: id, link: { ...query, open: id } }, ...figures]);
    count.textContent = `${found.length.toLocaleString('en-US')} of ${counted(items.length, noun)}`;
    results.replaceChildren(
      rows.length > 0 ? tableOf({ title, header, rows }, '') : element('p', { class: 'empty' }, `No ${noun} matches.`),
    );
    place.textContent = `Page ${page} of ${pages}`;
    [pager.hidden, previous.disabled, next.disabled] = [pages === 1, page === 1, page === pages];
  }
  const heading = element('h2', { tabindex: '-1' }, title, ' ', count);
  return { node: element('section', { id: 'list' }, heading, filters.node, results, pager), update };
}
