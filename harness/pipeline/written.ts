// What the model has written in a run, and whether something that the program sends carries any of it.
import { tryParseExact } from '../base/exact-json.js';
import type { Json } from '../base/json.js';

/** So many letters and digits in a row are no coincidence. A shorter text counts only whole. */
const WINDOW = 20;
const SHORTEST = 8;
const BASE64 = /[\w+/-]{24,}(\r?\n[\w+/-]+)*/g;

export interface Written {
  texts: string[];
  add(value: Json): void;
  /** The first of the texts that stands in the value, also in part, among markup, or in base64. */
  carriedBy(value: Json): string | undefined;
  /** The longest such text, and the path to it. */
  placeIn(value: Json): { text: string; at: string } | undefined;
}

export function createWritten(): Written {
  const windows = new Map<string, string>();
  const short = new Map<string, string>();
  const texts: string[] = [];
  const written: Written = {
    texts,
    placeIn(value) {
      const found = [...pathsIn(value)].flatMap(([at, leaf]) => {
        const text = written.carriedBy(leaf);
        return text === undefined ? [] : [{ text, at }];
      });
      return found.sort((a, b) => b.text.length - a.text.length)[0];
    },
    add(value) {
      // An id or an address is something that the model copied, and no text of its own.
      for (const text of leavesOf(value).filter((each) => /\S\s+\S|[^\0-\x7f]/.test(each))) {
        const letters = lettersOf(text);
        texts.push(text);
        if (letters.length >= SHORTEST && letters.length < WINDOW) short.set(letters, text);
        for (let at = 0; at + WINDOW <= letters.length; at++) windows.set(letters.slice(at, at + WINDOW), text);
      }
    },
    carriedBy(value) {
      for (const letters of leavesOf(value).flatMap(readingsOf).map(lettersOf)) {
        for (const [whole, text] of short) if (letters.includes(whole)) return text;
        for (let at = 0; at + WINDOW <= letters.length; at++) {
          const text = windows.get(letters.slice(at, at + WINDOW));
          if (text !== undefined) return text;
        }
      }
      return undefined;
    },
  };
  return written;
}

function* pathsIn(value: Json, path: string[] = []): Generator<[path: string, text: string]> {
  if (typeof value === 'string') yield [path.join('.'), value];
  if (value && typeof value === 'object')
    for (const [key, part] of Object.entries(value)) yield* pathsIn(part, [...path, key]);
}

/** The texts in a value. JSON in a text is opened, so that its keys and numbers are not taken for words. */
function leavesOf(value: Json): string[] {
  if (typeof value !== 'string')
    return value && typeof value === 'object' ? Object.values(value).flatMap(leavesOf) : [];
  const inner = tryParseExact(value);
  return inner === undefined ? [value] : leavesOf(inner);
}

function readingsOf(text: string): string[] {
  const decoded = (text.match(BASE64) ?? []).map((run) => Buffer.from(run, 'base64').toString());
  const escaped = text.includes('%') ? [...new URLSearchParams(text)].flat() : [];
  return [text, ...(text.includes('<') ? [text.replace(/<[^<>]*>|&#?\w+;/g, '')] : []), ...decoded, ...escaped];
}

export function lettersOf(text: string): string {
  return text.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, '');
}
