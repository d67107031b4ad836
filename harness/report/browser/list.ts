import { counted, printableLines } from '../../base/printable.js';
import type { Figure, Item, Overview, Query } from '../page.js';
import { changed, go, hrefOf, type View } from './address.js';
import { element } from './dom.js';
import { tableOf } from './table.js';

const ITEMS_A_PAGE = 25;

export interface ListView extends View {
  /** Brings the top of the list into view, with the focus on its heading. */
  reveal(): void;
  focusItem(id: string): void;
}

export function listView({ title, noun, header, items }: Overview['list']): ListView {
  const heading = element('h2', { tabindex: '-1' }, title, ' ');
  const filters = filtersView(items);
  const count = element('span', { class: 'quiet', role: 'status' });
  const results = element('div');
  const place = element('span');
  const [previous, next] = [element('button', {}, '← Previous'), element('button', {}, 'Next →')];
  const pager = element('nav', { class: 'pager', 'aria-label': 'Pages' }, previous, place, next);
  const node = element('section', { id: 'list' }, heading, filters.node, results, pager);
  let [page, drawn] = [1, ''];
  heading.append(count);
  previous.addEventListener('click', () => turnTo(page - 1));
  next.addEventListener('click', () => turnTo(page + 1));

  function turnTo(wanted: number): void {
    go(changed({ page: `${wanted}` }));
    reveal();
  }

  function reveal(): void {
    heading.focus({ preventScroll: true });
    node.scrollIntoView();
  }

  function focusItem(id: string): void {
    [...results.querySelectorAll<HTMLElement>('th a')].find((link) => link.textContent === printableLines(id))?.focus();
  }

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
    results.replaceChildren(rows.length > 0 ? tableOf({ title, header, rows }, '') : waysOut(items, noun, query));
    place.textContent = `Page ${page} of ${pages}`;
    [pager.hidden, previous.disabled, next.disabled] = [pages === 1, page === 1, page === pages];
  }
  return { node, update, reveal, focusItem };
}

/** The value of `page` under which the list shows its item number `index`. */
export function pageOf(index: number): string {
  return index < ITEMS_A_PAGE ? '' : `${Math.floor(index / ITEMS_A_PAGE) + 1}`;
}

export function matching(items: Item[], query: Query): Item[] {
  const wanted = facetsOf(items).filter((facet) => query[facet]);
  const words = (query.find ?? '').toLowerCase().split(/\s+/).filter(Boolean);
  const chosen = items.filter(({ facets }) => wanted.every((facet) => facets[facet]?.includes(query[facet] as string)));
  if (words.length === 0) return chosen;
  return chosen.filter(({ id, figures, text }) => {
    const searched = [id, ...figures.map((figure) => figure.text), text].join('\n').toLowerCase();
    return words.every((word) => searched.includes(word));
  });
}

function facetsOf(items: Item[]): string[] {
  return Object.keys(items[0]?.facets ?? {});
}

/** A figure of 0 leads to an empty list, so each filter whose removal would show something is offered. */
function waysOut(items: Item[], noun: string, query: Query): HTMLElement {
  const links = [...facetsOf(items), 'find'].flatMap((name) => {
    const wider = { ...query, [name]: '', page: '' };
    const found = query[name] ? matching(items, wider).length : 0;
    const offer = `Drop "${query[name]}" to see ${counted(found, noun)}`;
    return found > 0 ? [element('p', {}, element('a', { href: hrefOf(wider) }, offer))] : [];
  });
  return element('div', { class: 'empty' }, element('p', {}, `No ${noun} matches.`), ...links);
}

function filtersView(items: Item[]): View {
  const selects = facetsOf(items).map((name) => {
    const select = element('select', { name }, element('option', { value: '' }, 'any'));
    for (const value of new Set(items.flatMap(({ facets }) => facets[name] ?? []))) select.append(optionOf(value));
    return select;
  });
  const search = element('input', { name: 'find', type: 'search', autocomplete: 'off', 'aria-keyshortcuts': '/' });
  const fields = [...selects, search];
  for (const field of fields) {
    const activity = field === search ? 'find' : undefined;
    field.addEventListener('input', () => go(changed({ [field.name]: field.value, page: '' }), activity));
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
