import { readNumber } from './number.js';
import { plainWordsOf } from './text.js';
import type { ValueType } from './types.js';

const QUOTED = String.raw`"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'`;
const BETWEEN_COMMAS = new RegExp(`${QUOTED}|[^,;\\s](?:[^,;\\n]*[^,;\\s])?`, 'g');
const MAX_WORDS_AN_ITEM = 4;
const BRACKETED = /^([[({])([^[\]{}]*)[\])}]$|^(\{[^[\]]*\[)([^[\]{}]*)\][^[\]]*\}$/;
const LINK = /->|=>|→| > /;

export interface WrittenList {
  items: string[];
  /** Other items, between this list's brackets and separators. */
  write(items: string[]): string;
}

/** Three or more short items with arrows between them, as in a path or a ranking. Their order is part of what they say. */
export function isChain(text: string): boolean {
  const items = text.split(LINK).map((item) => item.trim());
  const isItem = (item: string): boolean =>
    /^[\p{L}\p{N}_ .'-]+$/u.test(item) && item.split(' ').length <= MAX_WORDS_AN_ITEM;
  // `3 > x > 1` is an inequality.
  return items.length > 2 && items.every(isItem) && !(text.includes(' > ') && items.some(readNumber));
}

/**
 * Items between arrows, commas, semicolons or line breaks, or else between spaces, with or without brackets around them.
 * Of a JSON object that has one array, they are that array's.
 */
export function readList(text: string): WrittenList {
  const [, bracket, whole, keys, array] = BRACKETED.exec(text) ?? [];
  const inside = whole ?? array ?? text;
  const body = inside.trim();
  const start = (bracket ?? keys ?? '').length + inside.length - inside.trimStart().length;
  const [opening, closing] = [text.slice(0, start), text.slice(start + body.length)];
  const byWords = !/[,;"']/.test(body) && (!body.includes('\n') || body.split(/\s+/).every((word) => word.length <= 3));
  const found = isChain(body)
    ? [...body.replace(new RegExp(LINK, 'g'), (link) => ','.repeat(link.length)).matchAll(/[^,\s](?:[^,]*[^,\s])?/g)]
    : [...body.matchAll(byWords ? /\S+/g : BETWEEN_COMMAS)];
  const gaps = found.slice(1).map(({ index }, place) => {
    const before = found[place] as RegExpExecArray;
    return body.slice(before.index + before[0].length, index);
  });
  const gapBefore = (place: number): string => (place === 0 ? '' : (gaps[place - 1] ?? gaps[0] ?? ', '));
  return {
    items: found.map(([item]) => item),
    write: (items) => `${opening}${items.map((item, place) => gapBefore(place) + item).join('')}${closing}`,
  };
}

/** Whether the text is a list by its look alone. A phrase is not, and nor is a chain, for which another may do as well. */
export function looksLikeList(text: string): boolean {
  if (/^\[[^[\]{}]*\]$/.test(text)) return true;
  const { items } = readList(text);
  if (items.length < 2 || items.some((item) => item.split(' ').length > MAX_WORDS_AN_ITEM)) return false;
  return /[,;\n]/.test(text) || items.every((item) => readNumber(item));
}

/** Whether the text is a JSON object whose one array is flat, such as `{"steps": ["a", "b"]}`. */
export function holdsList(text: string): boolean {
  return BRACKETED.exec(text)?.[4] !== undefined;
}

export function contentOf(item: string): string {
  return readNumber(item.replace(/^["']|["']$/g, ''))?.value.toString() ?? plainWordsOf(item).join(' ');
}

/** Whether two lists have the same items in another order. */
export function isReordering(one: string, other: string): boolean {
  const [a, b] = [one, other].map((text) => readList(text).items.map(contentOf)) as [string[], string[]];
  return a.length === b.length && `${a}` !== `${b}` && `${a.toSorted()}` === `${b.toSorted()}`;
}

export const list: ValueType = {
  proved: false,
  fits: (text) => text === '[]' || readList(text).items.length > 0,

  shapeOf(text) {
    const { items } = readList(text);
    const traits = [
      ['empty', 'one item', 'two items'][items.length] ?? (items.length < 10 ? 'a few items' : 'many items'),
      new Set(items).size < items.length && 'repeats',
      /(?<!\w)-\d/.test(text) && 'negatives',
    ];
    return traits.filter(Boolean).join(', ');
  },

  /** Order and repetition may be free, so only an item that one of the two lacks counts. */
  differs(gold, value) {
    const [right, other] = [gold, value].map((text) => new Set(readList(text).items.map(contentOf))) as [
      Set<string>,
      Set<string>,
    ];
    return right.size !== other.size || [...right].some((item) => !other.has(item));
  },

  spellings(text) {
    const { items, write } = readList(text);
    if (!text.includes(',') || items.some((item) => item.includes(','))) return {};
    return {
      spacing: text.includes(', ') ? text.replaceAll(', ', ',') : text.replaceAll(',', ', '),
      'set-order': /^\{.*\}$/.test(text) ? write(items.toReversed()) : undefined,
    };
  },
};
