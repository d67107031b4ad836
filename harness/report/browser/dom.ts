import { printableLines } from '../../base/printable.js';
import { type Mark, SIGNS } from '../page.js';

export type Child = Node | string | false | undefined;

/** The one way in which anything reaches the page. A string becomes a text node, with control characters spelt out. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Record<string, string | false | undefined> = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === 'string') made.setAttribute(name, value);
  }
  for (const child of children) {
    if (child) made.append(typeof child === 'string' ? printableLines(child) : child);
  }
  return made;
}

const SPOKEN: Record<Mark, string> = { good: 'good', bad: 'bad', unsure: 'uncertain' };

export function sign(mark: Mark | undefined): Child {
  return mark && element('span', { class: `sign ${mark}`, role: 'img', 'aria-label': SPOKEN[mark] }, SIGNS[mark]);
}
