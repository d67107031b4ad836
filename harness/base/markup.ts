import { printable } from './printable.js';

/** Besides control characters, XML 1.0 allows none of these, not even as a reference. */
const NO_CHARACTER = /[\p{Surrogate}\ufffe\uffff]/gu;

/** One line that is text in HTML and in XML 1.0, between tags or in a quoted attribute. */
export function markupText(text: string): string {
  return printable(text)
    .replace(NO_CHARACTER, (char) => `\\u${char.charCodeAt(0).toString(16)}`)
    .replace(/[&<>"]/g, (char) => ENTITIES[char as keyof typeof ENTITIES]);
}

const ENTITIES = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };
