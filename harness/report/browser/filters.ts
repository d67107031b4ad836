import type { Item, Query } from '../page.js';
import { changed, hrefOf } from './address.js';
import { element } from './dom.js';
import type { View } from './view.js';

export function matching(items: Item[], query: Query): Item[] {
  const wanted = Object.keys(items[0]?.facets ?? {}).filter((facet) => query[facet]);
  const words = (query.find ?? '').toLowerCase().split(/\s+/).filter(Boolean);
  return items.filter(
    ({ id, figures, facets }) =>
      wanted.every((facet) => facets[facet]?.includes(query[facet] as string)) &&
      words.every((word) => [{ text: id }, ...figures].some(({ text }) => text.toLowerCase().includes(word))),
  );
}

export function filtersView(items: Item[]): View {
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
