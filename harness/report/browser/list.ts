import { counted } from '../../base/printable.js';
import type { Figure, Item, Overview, Query } from '../page.js';
import { changed, hrefOf, type View } from './address.js';
import { element } from './dom.js';
import { tableOf } from './table.js';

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

export function matching(items: Item[], query: Query): Item[] {
  const wanted = Object.keys(items[0]?.facets ?? {}).filter((facet) => query[facet]);
  const words = (query.find ?? '').toLowerCase().split(/\s+/).filter(Boolean);
  return items.filter(
    ({ id, figures, facets }) =>
      wanted.every((facet) => facets[facet]?.includes(query[facet] as string)) &&
      words.every((word) => [{ text: id }, ...figures].some(({ text }) => text.toLowerCase().includes(word))),
  );
}

function filtersView(items: Item[]): View {
  const selects = Object.keys(items[0]?.facets ?? {}).map((name) => {
    const select = element('select', { name }, element('option', { value: '' }, 'any'));
    for (const value of new Set(items.flatMap(({ facets }) => facets[name] ?? []))) select.append(optionOf(value));
    return select;
  });
  const search = element('input', { name: 'find', type: 'search', autocomplete: 'off', 'aria-keyshortcuts': '/' });
  const fields = [...selects, search];
  for (const field of fields) {
    field.addEventListener('input', () => location.replace(changed({ [field.name]: field.value, page: '' })));
  }
  const clear = element('a', {}, 'Clear');
  const labels = fields.map((field) => element('label', {}, element('span', {}, field.name), field));

  function update(query: Query): void {
    for (const select of selects) {
      const value = query[select.name] ?? '';
      // A figure of 0 asks for a value that nothing has.
      if (![...select.options].some((option) => option.value === value)) select.append(optionOf(value));
      select.value = value;
    }
    if (document.activeElement !== search) search.value = query.find ?? '';
    clear.href = hrefOf({ show: query.show ?? '' });
    clear.hidden = fields.every(({ name }) => !query[name]);
  }
  return { node: element('div', { class: 'filters', role: 'search' }, ...labels, clear), update };
}

function optionOf(value: string): HTMLOptionElement {
  return element('option', { value }, value);
}
