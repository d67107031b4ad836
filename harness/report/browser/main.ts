import type { Layer, Overview, Query } from '../page.js';
import { changed, follow, go, queryOf, type View } from './address.js';
import { loadOverview } from './data.js';
import { type Child, element } from './dom.js';
import { listView } from './list.js';
import { stepOf, storyView } from './story.js';
import { tableOf } from './table.js';

function findingsOf({ findings }: Overview): Child {
  if (findings.length === 0) return undefined;
  const section = element('section', { id: 'findings' }, element('h2', {}, 'Findings'));
  for (const finding of findings) section.append(stepOf('article', finding));
  return section;
}

function tablesOf({ tables }: Overview): Child {
  const folds = tables.map((table, index) =>
    element('details', { open: index === 0 && '' }, element('summary', {}, table.title), tableOf(table, '')),
  );
  return folds.length > 0 && element('section', { id: 'tables' }, element('h2', {}, 'Tables'), ...folds);
}

function show(overview: Overview): void {
  const [heat, list] = [heatView(overview.layers), listView(overview.list)];
  const story = storyView(overview.list, list);
  const listed = overview.list.header.length > 0 && list.node;
  const main = element('main', {}, heat.node, findingsOf(overview), listed, tablesOf(overview), story.node);
  document.querySelector('main')?.replaceWith(main);

  follow((query) => {
    for (const view of [heat, list, story]) view.update(query);
  });

  main.addEventListener('click', (event) => {
    const link = (event.target as Element).closest('a');
    const elsewhere = event.ctrlKey || event.metaKey || event.shiftKey;
    if (!link || elsewhere) return;
    event.preventDefault();
    // The first click of two has moved the page, so the second is on a link that nobody chose.
    if (event.detail > 1) return;
    const { open } = queryOf(link.hash);
    // A story opens over the page as it is, whichever link names it.
    if (open) return go(changed({ open }));
    go(link.hash);
    list.reveal();
  });
  addEventListener('keydown', (event) => {
    if (event.key !== '/' || event.target instanceof HTMLInputElement) return;
    event.preventDefault();
    list.node.querySelector('input')?.focus();
  });
}

function heatView(layers: Layer[]): View {
  const buttons = layers.map(({ title }, index) => {
    const button = element('button', { type: 'button' }, title);
    button.addEventListener('click', () => go(changed({ show: index === 0 ? '' : title })));
    return button;
  });
  const map = element('div');
  const choices = element('div', { class: 'choices', role: 'group', 'aria-label': 'Figure to show' }, ...buttons);
  let shown: Layer | undefined;

  function update({ show = '' }: Query): void {
    const layer = layers.find(({ title }) => title === show) ?? layers[0];
    if (!layer || layer === shown) return;
    shown = layer;
    for (const [index, button] of buttons.entries()) button.setAttribute('aria-pressed', `${layers[index] === layer}`);
    map.className = `heat ${layer.harmful ? 'harmful' : 'neutral'}`;
    const table = tableOf(layer, show);
    const hint = table.querySelector('td a') ? ' Choose a figure to see what is behind it.' : '';
    map.replaceChildren(table, element('p', { class: 'quiet legend' }, layer.legend + hint));
  }
  return {
    node: element('section', { id: 'heat', 'aria-label': 'Heat map' }, layers.length > 1 && choices, map),
    update,
  };
}

const waiting = document.querySelector('main');
waiting?.replaceChildren();
loadOverview().then(show, () => waiting?.append('This file is damaged, or this browser is too old to unpack it.'));
