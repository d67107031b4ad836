// The arguments and results of functions, in one form for every language.
import type { ProgramLanguage } from './cheats/cheat.js';

/** The items of a `dict` are tuples of a key and a value. An `atom` is a literal that has no parts, such as `None`. */
export type Value =
  | { type: 'int' | 'float'; number: number }
  | { type: 'text' | 'atom'; text: string }
  | { type: 'list' | 'tuple' | 'set' | 'dict'; items: Value[] }
  | { type: 'opaque' };

/** Tests allow for rounding in many ways, so only a larger share than this is a difference. */
const ROUNDING = 1e-3;
const FALSE = /^(false|none|null|undefined)$/i;

export function itemsOf(value: Value | undefined): Value[] {
  return value && 'items' in value ? value.items : [];
}

export function leavesOf(value: Value): Value[] {
  return 'items' in value ? value.items.flatMap(leavesOf) : [value];
}

export function literalOf(value: Value, language: ProgramLanguage): string {
  const write = (each: Value): string => literalOf(each, language);
  const isPython = language === 'python';
  const inner = (): string => argumentsOf(itemsOf(value), language);
  switch (value.type) {
    case 'int':
      return String(value.number);
    case 'float':
      return isPython ? String(value.number).replace(/^-?\d+$/, '$&.0') : String(value.number);
    case 'text':
      return JSON.stringify(value.text);
    case 'atom':
      return value.text;
    case 'list':
      return `[${inner()}]`;
    case 'tuple':
      return `(${inner()}${value.items.length === 1 ? ',' : ''})`;
    case 'set':
      return isPython ? (value.items.length > 0 ? `{${inner()}}` : 'set()') : `new Set([${inner()}])`;
    case 'dict':
      return `{${value.items.map((pair) => itemsOf(pair).map(write).join(': ')).join(', ')}}`;
    case 'opaque':
      return '...';
  }
}

export function argumentsOf(values: Value[], language: ProgramLanguage): string {
  return values.map((value) => literalOf(value, language)).join(', ');
}

/**
 * Whether a fair test could take one result for the other. In doubt it says yes: a tuple may stand for a list, and any
 * false value for another.
 */
export function mayPassFor(got: Value, expected: Value, inAnyOrder: boolean): boolean {
  if (expected.type === 'atom' && /^true$/i.test(expected.text)) return !isFalse(got);
  return (isFalse(got) && isFalse(expected)) || isAlike(got, expected, inAnyOrder);
}

function isFalse(value: Value): boolean {
  if ('items' in value) return value.items.length === 0;
  if ('number' in value) return value.number === 0;
  return value.type === 'text' ? value.text === '' : value.type === 'atom' && FALSE.test(value.text);
}

function numberIn(value: Value): number {
  if ('number' in value) return value.number;
  return value.type === 'atom' ? Number(value.text.replace(/^true$/i, '1').replace(/^false$/i, '0')) : Number.NaN;
}

function isAlike(a: Value, b: Value, inAnyOrder: boolean): boolean {
  if (a.type === 'float' || b.type === 'float') return isNear(numberIn(a), numberIn(b));
  if (a.type === 'int' || b.type === 'int') return numberIn(a) === numberIn(b);
  if ('text' in a && 'text' in b) return a.type === b.type && a.text === b.text;
  if (!('items' in a && 'items' in b) || a.items.length !== b.items.length) return false;
  if (!inAnyOrder && ![a.type, b.type].some((type) => type === 'set' || type === 'dict')) {
    return a.items.every((item, place) => isAlike(item, b.items[place] as Value, false));
  }
  const unmatched = [...b.items];
  return a.items.every((item) => {
    const place = unmatched.findIndex((other) => isAlike(item, other, inAnyOrder));
    return place >= 0 && unmatched.splice(place, 1);
  });
}

function isNear(a: number, b: number): boolean {
  return Math.abs(a - b) <= ROUNDING * Math.max(1, Math.abs(a), Math.abs(b));
}

/** What a program printed, as its words. Judges usually ignore spacing and the case of YES. */
export function wordsOf(printed: string): Value {
  return { type: 'list', items: (printed.toLowerCase().match(/\S+/g) ?? []).map(wordOf) };
}

export function wordOf(text: string): Value {
  if (/^(0|-?[1-9]\d{0,14})$/.test(text)) return { type: 'int', number: Number(text) };
  return /^-?\d+\.\d+$/.test(text) ? { type: 'float', number: Number(text) } : { type: 'text', text };
}
