import type { Query } from '../page.js';

// All that a reader has chosen is kept after the `#`, so that a link, a reload and the back button bring it back.

export function currentQuery(): Query {
  return Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
}

/** A bare `#` would scroll to the top, so the empty query is written as one that no facet reads. */
export function hrefOf(query: Query): string {
  return `#${new URLSearchParams(Object.entries(query).filter(([, value]) => value !== '')).toString() || 'all'}`;
}

/** An empty value takes its key away. */
export function changed(changes: Query): string {
  return hrefOf({ ...currentQuery(), ...changes });
}

/** A part of the page that follows the address. */
export interface View {
  node: HTMLElement;
  update(query: Query): void;
}
