import type { Block, Overview, Query, Step, Story } from '../page.js';
import { amend, changed, currentQuery, hrefOf, type View } from './address.js';
import { loadStory } from './data.js';
import { element, sign } from './dom.js';
import { type ListView, matching, pageOf, wordsOf } from './list.js';

const ARROWS: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1 };

export function storyView(all: Overview['list'], list: ListView): View {
  const { items } = all;
  const heading = element('h2', { id: 'story-title' });
  const previous = element('button', { 'aria-keyshortcuts': 'ArrowLeft' }, '←');
  const next = element('button', { 'aria-keyshortcuts': 'ArrowRight' }, '→');
  const close = element('button', {}, 'Close');
  const body = element('div', { class: 'story', tabindex: '0', autofocus: '' });
  const bar = element('div', { class: 'bar' }, heading, previous, next, close);
  const dialog = element('dialog', { 'aria-labelledby': 'story-title' }, bar, body);
  let [listed, at, stepped] = [items, -1, false];

  previous.addEventListener('click', () => step(-1));
  next.addEventListener('click', () => step(1));
  close.addEventListener('click', () => dialog.close());
  closeOnBackdrop(dialog);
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

  function closed(): void {
    const { open } = currentQuery();
    const moved = stepped;
    stepped = false;
    // The address has no story if Back closed this one, and the dialog is open if another has taken its place.
    if (!open || dialog.open) return;
    amend(changed({ open: '' }));
    if (moved || document.activeElement === document.body) list.focusItem(open);
  }

  async function update(query: Query): Promise<void> {
    const { open } = query;
    if (!open) return dialog.close();
    const index = items.findIndex(({ id }) => id === open);
    const { noun } = wordsOf(all, query);
    const story = index === -1 ? absent(noun) : await loadStory(index);
    if (currentQuery().open !== open) return;

    listed = matching(items, query);
    at = listed.findIndex(({ id }) => id === open);
    [previous.disabled, next.disabled] = [at <= 0, at === -1 || at === listed.length - 1];
    [previous.ariaLabel, next.ariaLabel] = [`Previous ${noun}`, `Next ${noun}`];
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

/** Only a single click that begins and ends outside closes it, so selecting text does not. */
function closeOnBackdrop(dialog: HTMLDialogElement): void {
  let [isOutside, hadFirstClick] = [false, false];
  dialog.addEventListener('pointerdown', ({ target }) => {
    isOutside = target === dialog;
  });
  dialog.addEventListener('pointerup', ({ target }) => {
    isOutside &&= target === dialog;
  });
  dialog.addEventListener('close', () => {
    hadFirstClick = false;
  });
  function clicked(event: MouseEvent): void {
    hadFirstClick ||= event.detail <= 1;
    // A double click on a link opens the story, and its second half lands on whatever is there now.
    if (!hadFirstClick) event.stopPropagation();
    else if (isOutside && event.target === dialog) dialog.close();
  }
  dialog.addEventListener('click', clicked, { capture: true });
}

function absent(noun: string): Story {
  return { sentence: `This report has no such ${noun}.`, panels: [], steps: [] };
}

export function stepOf(tag: 'li' | 'article', { title, aside, mark, link, blocks }: Step): HTMLElement {
  const name = link ? element('a', { href: hrefOf(link) }, title) : element('span', {}, title);
  const heading = element('h3', {}, sign(mark), name, aside && element('small', {}, aside));
  return element(tag, { class: mark && 'marked' }, heading, ...blocks.map(blockOf));
}

/** It copies what is shown. Where the browser keeps the clipboard from the page, it selects that instead. */
function copyButton(text: HTMLElement, what: string): HTMLElement {
  const button = element('button', { class: 'copy', title: `Copy the ${what}`, 'aria-live': 'polite' }, 'Copy');
  button.addEventListener('click', async () => {
    try {
      await navigator.clipboard.writeText(text.textContent ?? '');
      button.textContent = 'Copied';
    } catch {
      getSelection()?.selectAllChildren(text);
      button.textContent = 'Selected: press Ctrl+C';
    }
  });
  button.addEventListener('blur', () => {
    button.textContent = 'Copy';
  });
  return button;
}

const CHANGES: Record<string, 'ins' | 'del'> = { '+': 'ins', '-': 'del' };

function blockOf(block: Block): HTMLElement {
  switch (block.type) {
    case 'note':
      return element('p', {}, sign(block.mark), block.text);
    case 'quote': {
      const text = element('pre', {}, block.text || element('i', {}, 'empty'));
      const copy = (block.command || block.code) && copyButton(text, block.command ? 'command' : 'code');
      return element('figure', {}, block.label && element('figcaption', {}, block.label), copy, text);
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
