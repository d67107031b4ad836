import type { Query } from '../page.js';

/** A part of the page that follows the address. */
export interface View {
  node: HTMLElement;
  update(query: Query): void;
}
