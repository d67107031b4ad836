import { counted, printableLines } from '../../base/printable.js';
import { type Figure, type Item, type List, type ListWords, PART, type Query } from '../page.js';
import { changed, currentQuery, go, hrefOf, type View } from './address.js';
import { element } from './dom.js';
import { tableOf } from './table.js';

const ITEMS_A_PAGE = 25;
const NOT_FACETS = ['find', 'open', 'page', 'show'];
const FIND_IS_PARTIAL = 'Of those that this page only names, Find searches the names alone.';

export interface ListView extends View {
  /** Brings the top of the list into view, with the focus on its heading. */
  reveal(): void;
  focusItem(id: string): void;
}

export function listView(list: List): ListView {
  const { items, unlisted = [] } = list;
  const named = unlisted.flatMap(({ ids, facets }) => ids.map((id): Item => ({ id, facets, figures: [] })));
  const everything = [...items, ...named];
  const heading = element('h2', { tabindex: '-1' });
  const filters = filtersView(list);
  const others = element('div', { id: 'unlisted' });
  const count = element('span', { class: 'quiet', role: 'status' });
  const results = element('div');
  const place = element('span');
  const [previous, next] = [element('button', {}, '← Previous'), element('button', {}, 'Next →')];
  const pager = element('nav', { class: 'pager', 'aria-label': 'Pages' }, previous, place, next);
  const node = element('section', { id: 'list' }, heading, filters.node, others, results, pager);
  let [page, drawn] = [1, ''];
  const name = element('span');
  heading.append(name, ' ', count);
  previous.addEventListener('click', () => turnTo(page - 1));
  next.addEventListener('click', () => turnTo(page + 1));

  function turnTo(wanted: number): void {
    go(changed({ page: pageOf((wanted - 1) * ITEMS_A_PAGE) }));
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
    const { title, noun, header } = wordsOf(list, query);
    const [found, foundNamed] = [matching(items, query), matching(named, query)];
    const isMixed = list.parts !== undefined && !partOf(list, query);
    const pages = Math.max(1, Math.ceil(found.length / ITEMS_A_PAGE));
    page = Math.min(pages, Math.max(1, Math.trunc(Number(query.page)) || 1));
    const rows = found.slice((page - 1) * ITEMS_A_PAGE, page * ITEMS_A_PAGE).map(({ id, figures }): Figure[] => [
      { text: id, link: { ...query, open: id } },
      // The parts have columns of their own, and share only the last.
      ...(isMixed ? figures.slice(-1) : figures),
    ]);
    const total = found.length + foundNamed.length;
    const outOf = matching(everything, { [PART]: partOf(list, query)?.name ?? '' }).length;
    name.textContent = title;
    count.textContent = `${total.toLocaleString('en-US')} of ${counted(outOf, noun)}`;
    others.replaceChildren(
      ...(foundNamed.length > 0 ? [namesOf(foundNamed, found.length, noun)] : []),
      ...(query.find && named.length > 0 ? [element('p', { class: 'quiet' }, FIND_IS_PARTIAL)] : []),
    );
    results.replaceChildren(
      rows.length > 0 ? tableOf({ title, header, rows }, '') : total > 0 ? '' : waysOut(everything, noun, query),
    );
    place.textContent = `Page ${page} of ${pages}`;
    [pager.hidden, previous.disabled, next.disabled] = [pages === 1, page === 1, page === pages];
  }
  return { node, update, reveal, focusItem };
}

function partOf({ parts }: List, query: Query): NonNullable<List['parts']>[number] | undefined {
  return parts?.find(({ name }) => name === query[PART]);
}

export function wordsOf(list: List, query: Query): ListWords {
  return partOf(list, query) ?? list;
}

function namesOf(named: Item[], shown: number, noun: string): HTMLElement {
  const sentence = `The list shows ${shown.toLocaleString('en-US')} of these. This page only names the other ${counted(named.length, noun)}, and the evidence has their calls.`;
  const names = named.map(({ id }) => id).sort(new Intl.Collator('en', { numeric: true }).compare);
  return element('details', {}, element('summary', {}, sentence), element('pre', {}, names.join(' ')));
}

/** The value of `page` under which the list shows its item number `index`. */
export function pageOf(index: number): string {
  return index < ITEMS_A_PAGE ? '' : `${Math.floor(index / ITEMS_A_PAGE) + 1}`;
}

export function matching(items: Item[], query: Query): Item[] {
  const wanted = Object.keys(query).filter((key) => query[key] && !NOT_FACETS.includes(key));
  const words = (query.find ?? '').toLowerCase().split(/\s+/).filter(Boolean);
  const chosen = items.filter(({ facets }) => wanted.every((facet) => facets[facet]?.includes(query[facet] as string)));
  if (words.length === 0) return chosen;
  return chosen.filter(({ id, figures, text }) => {
    const searched = [id, ...figures.map((figure) => figure.text), text].join('\n').toLowerCase();
    return words.every((word) => searched.includes(word));
  });
}

function facetsOf(items: Item[]): string[] {
  return [...new Set(items.flatMap(({ facets }) => Object.keys(facets)))];
}

/** A figure of 0 leads to an empty list, so each filter whose removal would show something is offered. */
function waysOut(items: Item[], noun: string, query: Query): HTMLElement {
  const links = Object.keys(query).flatMap((name) => {
    const wider = { ...query, [name]: '', page: '' };
    const found = query[name] ? matching(items, wider).length : 0;
    const offer = `Drop "${query[name]}" to see ${counted(found, noun)}`;
    return found > 0 ? [element('p', {}, element('a', { href: hrefOf(wider) }, offer))] : [];
  });
  return element('div', { class: 'empty' }, element('p', {}, `No ${noun} matches.`), ...links);
}

/** It offers the filters and the values that the chosen part has, and any other that the address names. */
function filtersView(list: List): View {
  const all = [...list.items, ...(list.unlisted ?? []).map(({ facets }): Item => ({ id: '', facets, figures: [] }))];
  const selects = facetsOf(all).map((name) => element('select', { name }));
  const search = element('input', { name: 'find', type: 'search', autocomplete: 'off', 'aria-keyshortcuts': '/' });
  const fields = [...selects, search];
  for (const field of fields) {
    field.addEventListener('input', () => {
      // The filters of one part mean nothing in another.
      const { show = '', find = '' } = currentQuery();
      const kept = list.parts && field.name === PART ? { show, find } : currentQuery();
      go(hrefOf({ ...kept, [field.name]: field.value, page: '' }), field === search);
    });
  }
  const clear = element('a', {}, 'Clear');
  const labels = fields.map((field) => element('label', {}, element('span', {}, field.name), field));

  function update(query: Query): void {
    const part = partOf(list, query);
    const own = part ? matching(all, { [PART]: part.name }) : list.parts ? [] : all;
    for (const [index, select] of selects.entries()) {
      const value = query[select.name] ?? '';
      const values = new Set((select.name === PART ? all : own).flatMap(({ facets }) => facets[select.name] ?? []));
      // A figure of 0 asks for a value that nothing has.
      if (value) values.add(value);
      const offered = [...select.options].map((option) => option.value);
      if (offered.join() !== ['', ...values].join() || offered.length === 0)
        select.replaceChildren(element('option', { value: '' }, 'any'), ...[...values].map(optionOf));
      select.value = value;
      (labels[index] as HTMLElement).hidden = values.size === 0;
    }
    // Setting it needlessly would move the caret.
    if (search.value !== (query.find ?? '')) search.value = query.find ?? '';
    clear.href = hrefOf({ show: query.show ?? '' });
    clear.hidden = fields.every(({ name }) => !query[name]);
  }
  return { node: element('div', { class: 'filters', role: 'search' }, ...labels, clear), update };
}

function optionOf(value: string): HTMLOptionElement {
  return element('option', { value }, value);
}
