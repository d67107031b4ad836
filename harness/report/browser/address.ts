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

/**
 * Goes to an address, as one step that Back undoes. Moves of the same `activity` that follow one another, such as
 * the letters of a search, share a step.
 */
export function go(href: string, activity?: 'find' | 'story'): void {
  if (activity !== undefined && history.state === activity) amend(href);
  else if (href !== hrefOf(currentQuery())) announce(() => history.pushState(activity, '', href));
}

/** Changes the address without adding a step. */
export function amend(href: string): void {
  announce(() => history.replaceState(history.state, '', href));
}

/** Takes back the step that `activity` added, if it added one, and then shows `href`. */
export async function leave(activity: 'story', href: string): Promise<void> {
  if (history.state === activity) {
    history.back();
    await new Promise((arrived) => addEventListener('popstate', arrived, { once: true }));
  }
  amend(href);
}

/** The browser does not report a change that the page itself makes to the history. */
function announce(change: () => void): void {
  change();
  dispatchEvent(new HashChangeEvent('hashchange'));
}
