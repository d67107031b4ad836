import type { Block, Overview, Query, Step, Story } from '../page.js';
import { amend, changed, currentQuery, hrefOf, leave, type View } from './address.js';
import { loadStory } from './data.js';
import { element, sign } from './dom.js';
import { type ListView, matching, pageOf } from './list.js';

const ARROWS: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1 };

export function storyView({ noun, items }: Overview['list'], list: ListView): View {
  const heading = element('h2', { id: 'story-title' });
  const previous = element('button', { 'aria-label': `Previous ${noun}`, 'aria-keyshortcuts': 'ArrowLeft' }, '←');
  const next = element('button', { 'aria-label': `Next ${noun}`, 'aria-keyshortcuts': 'ArrowRight' }, '→');
  const close = element('button', {}, 'Close');
  const body = element('div', { class: 'story', tabindex: '0', autofocus: '' });
  const bar = element('div', { class: 'bar' }, heading, previous, next, close);
  const dialog = element('dialog', { 'aria-labelledby': 'story-title' }, bar, body);
  let [listed, at, stepped] = [items, -1, false];

  previous.addEventListener('click', () => step(-1));
  next.addEventListener('click', () => step(1));
  close.addEventListener('click', () => dialog.close());
  dialog.addEventListener('click', ({ target }) => target === dialog && dialog.close());
  dialog.addEventListener('close', closed);
  dialog.addEventListener('keydown', ({ key, altKey, metaKey, shiftKey }) => {
    const by = ARROWS[key];
    if (by && !altKey && !metaKey && !shiftKey) step(by);
  });

  /** The list behind the story turns its pages too, so that the story's line is there when it closes. */
  function step(by: number): void {
    const item = at === -1 ? undefined : listed[at + by];
    if (!item) return;
    stepped = true;
    amend(changed({ open: item.id, page: pageOf(at + by) }));
  }

  async function closed(): Promise<void> {
    const { open } = currentQuery();
    const moved = stepped;
    stepped = false;
    // The address has no story if Back closed this one, and the dialog is open if another has taken its place.
    if (!open || dialog.open) return;
    await leave('story', changed({ open: '' }));
    if (moved || document.activeElement === document.body) list.focusItem(open);
  }

  async function update(query: Query): Promise<void> {
    const { open } = query;
    if (!open) return dialog.close();
    const index = items.findIndex(({ id }) => id === open);
    const story = index === -1 ? absent(noun) : await loadStory(index);
    if (currentQuery().open !== open) return;

    listed = matching(items, query);
    at = listed.findIndex(({ id }) => id === open);
    [previous.disabled, next.disabled] = [at <= 0, at === -1 || at === listed.length - 1];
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
