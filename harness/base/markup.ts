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

/** Text that stays text in Markdown. An underscore inside a word is no emphasis, so names keep theirs. */
export function markdownText(text: string): string {
  return printable(text).replace(/[\\`*[\]<>|~&]|(?<![A-Za-z0-9])_|_(?![A-Za-z0-9])|(?<=\w):(?=\/\/)/g, '\\$&');
}

export function markdownTable(header: readonly string[], rows: readonly string[][]): string {
  const line = (texts: readonly string[]): string => `| ${texts.map(markdownText).join(' | ')} |`;
  return [line(header), line(header.map(() => '---')), ...rows.map(line)].join('\n');
}
