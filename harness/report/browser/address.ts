import type { Query } from '../page.js';

// All that a reader has chosen is kept after the `#`, so that a link, a reload and the back button bring it back.

/** A part of the page that follows the address. */
export interface View {
  node: HTMLElement;
  update(query: Query): void;
}

export function queryOf(hash: string): Query {
  return Object.fromEntries(new URLSearchParams(hash.slice(1)));
}

export function currentQuery(): Query {
  return queryOf(location.hash);
}

/** A bare `#` would scroll to the top, so the empty query is written as one that no facet reads. */
export function hrefOf(query: Query): string {
  const chosen = Object.entries(query).filter(([, value]) => value !== '');
  return `#${new URLSearchParams(chosen).toString() || 'all'}`;
}

/** An empty value takes its key away. */
export function changed(changes: Query): string {
  return hrefOf({ ...currentQuery(), ...changes });
}

/** What the page keeps with each entry of the history. */
interface Visit {
  /** Counts up, which tells Back from Forward. */
  number: number;
  /** The choices of the entry before. */
  before?: string;
}

let shown = { number: 0, choices: '' };
let isTyping = false;

/** The same for two addresses that show the same. */
function choicesOf(hash: string): string {
  return hrefOf(Object.fromEntries(Object.entries(queryOf(hash)).sort()));
}

/**
 * Calls `update` now and whenever the address changes. Closing a story or erasing a search can leave an entry that is
 * the same as its neighbour, and Back and Forward pass over it, so that each press changes something.
 */
export function follow(update: (query: Query) => void): void {
  function show(): void {
    // A pasted link makes an entry that the page has not seen.
    if (!history.state) history.replaceState({ number: shown.number + 1, before: shown.choices }, '');
    shown = { number: (history.state as Visit).number, choices: choicesOf(location.hash) };
    update(currentQuery());
  }
  addEventListener('popstate', () => {
    const moved = ((history.state as Visit | null)?.number ?? shown.number) - shown.number;
    const isSame = choicesOf(location.hash) === shown.choices;
    isTyping = false;
    show();
    if (isSame && moved !== 0) history.go(Math.sign(moved));
  });
  addEventListener('addresschange', show);
  show();
}

/** Goes to an address, as one step that Back undoes. The letters of a search share a step. */
export function go(href: string, typed = false): void {
  if (choicesOf(href) === shown.choices) return;
  const isSpare = (history.state as Visit).before === shown.choices;
  if (isSpare || (typed && isTyping)) history.replaceState(history.state, '', href);
  else history.pushState({ number: shown.number + 1, before: shown.choices }, '', href);
  isTyping = typed;
  announce();
}

/** Changes the address without adding a step. */
export function amend(href: string): void {
  history.replaceState(history.state, '', href);
  announce();
}

/** The browser does not report a change that the page itself makes to the history. */
function announce(): void {
  dispatchEvent(new Event('addresschange'));
}
