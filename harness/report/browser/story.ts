import type { Block, Item, Overview, Query, Step, Story } from '../page.js';
import { changed, currentQuery, hrefOf, type View } from './address.js';
import { loadStory } from './data.js';
import { element, sign } from './dom.js';
import { matching } from './list.js';

export function storyView({ noun, items }: Overview['list']): View {
  const heading = element('h2', { id: 'story-title' });
  const previous = element('button', { 'aria-label': `Previous ${noun}`, 'aria-keyshortcuts': 'ArrowLeft' }, '←');
  const next = element('button', { 'aria-label': `Next ${noun}`, 'aria-keyshortcuts': 'ArrowRight' }, '→');
  const close = element('button', {}, 'Close');
  const body = element('div', { class: 'story', tabindex: '0', autofocus: '' });
  const bar = element('div', { class: 'bar' }, heading, previous, next, close);
  const dialog = element('dialog', { 'aria-labelledby': 'story-title' }, bar, body);
  let neighbours: (Item | undefined)[] = [];

  const go = (item: Item | undefined): void => item && location.replace(changed({ open: item.id }));
  previous.addEventListener('click', () => go(neighbours[0]));
  next.addEventListener('click', () => go(neighbours[1]));
  close.addEventListener('click', () => dialog.close());
  dialog.addEventListener('click', ({ target }) => target === dialog && dialog.close());
  dialog.addEventListener('close', () => !dialog.open && location.replace(changed({ open: '' })));
  dialog.addEventListener('keydown', ({ key, altKey, metaKey, shiftKey }) => {
    if (!altKey && !metaKey && !shiftKey) go(neighbours[['ArrowLeft', 'ArrowRight'].indexOf(key)]);
  });

  async function update(query: Query): Promise<void> {
    const { open } = query;
    if (!open) return dialog.close();
    const index = items.findIndex(({ id }) => id === open);
    const story = index === -1 ? absent(noun) : await loadStory(index);
    if (currentQuery().open !== open) return;

    const listed = matching(items, query);
    const at = listed.findIndex(({ id }) => id === open);
    neighbours = at === -1 ? [] : [listed[at - 1], listed[at + 1]];
    [previous.disabled, next.disabled] = [!neighbours[0], !neighbours[1]];
    heading.replaceChildren(element('span', {}, open));
    body.replaceChildren(
      element('p', { class: 'sentence' }, story.sentence),
      element('div', { class: 'panels' }, ...story.panels.map((panel) => stepOf('article', panel))),
      element('ol', { class: 'steps' }, ...story.steps.map((step) => stepOf('li', step))),
    );
    if (!dialog.open) dialog.showModal();
    body.scrollTop = 0;
    if (document.activeElement?.matches(':disabled, body')) body.focus();
  }
  return { node: dialog, update };
}

function absent(noun: string): Story {
  return { sentence: `This report has no such ${noun}.`, panels: [], steps: [] };
}

export function stepOf(tag: 'li' | 'article', { title, aside, mark, link, blocks }: Step): HTMLElement {
  const name = link ? element('a', { href: hrefOf(link) }, title) : element('span', {}, title);
  const heading = element('h3', {}, sign(mark), name, aside && element('small', {}, aside));
  return element(tag, { class: mark && 'marked' }, heading, ...blocks.map(blockOf));
}

const CHANGES: Record<string, 'ins' | 'del'> = { '+': 'ins', '-': 'del' };

function blockOf(block: Block): HTMLElement {
  switch (block.type) {
    case 'note':
      return element('p', {}, sign(block.mark), block.text);
    case 'quote': {
      const text = element('pre', {}, block.text || element('i', {}, 'empty'));
      return element('figure', {}, block.label && element('figcaption', {}, block.label), text);
    }
    case 'diff':
      return element(
        'pre',
        { class: 'diff' },
        ...block.lines.map((line) => element(CHANGES[line.charAt(0)] ?? 'span', {}, line)),
      );
    case 'facts':
      return element(
        'dl',
        {},
        ...block.facts.flatMap(([name, value]) => [element('dt', {}, name), element('dd', {}, value)]),
      );
    case 'fold':
      return element(
        'details',
        {},
        element('summary', {}, sign(block.mark), block.summary),
        ...block.blocks.map(blockOf),
      );
  }
}
