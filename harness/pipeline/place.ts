// Puts a wrong artifact where a good one stands, in whatever form a model or a function gave it.

import { resembles } from '../../ledger/pipeline/outcome.js';
import type { Saying } from '../../recorder/rewrite.js';
import { jsonText, tryParseExact } from '../base/exact-json.js';
import { isObject, type Json } from '../base/json.js';
import { same } from '../spec/parts.js';

/** A shorter text, such as a name or an id, may stand in an artifact without being its draft. */
export const SHORTEST_PART = 20;
/** How many opening brackets of a text are tried as the start of JSON. */
const MAX_EMBEDDED = 200;

/** The value with the wrong artifact in it, or `undefined` if it does not hold the good one. */
export type Place = (value: Json) => Json | undefined;

/** The text of a reply, or the arguments of its tool call of that number. */
export type Slot = 'text' | number;

/**
 * The good artifact may be the value or lie within it, also as JSON inside a text. Or the value may be the part of the
 * artifact that the program builds the rest around, and then the wrong one must differ in that part alone.
 * A value that is only like the good artifact is taken for it if `owns` says so.
 */
export function placing(good: Json, wrong: Json, owns: (value: Json) => boolean = () => true): Place {
  const place: Place = (value) => {
    const patched = typeof good === 'string' ? undefined : patch(value, good, wrong);
    if (patched !== undefined && owns(value)) return patched;
    if (typeof value !== 'string') return within(value, place);
    const isText = typeof good === 'string' && typeof wrong === 'string';
    if (isText && value.trim() === good.trim()) return inText(value, good, wrong, owns);
    return inEmbedded(value, place) ?? (isText ? inText(value, good, wrong, owns) : undefined);
  };
  const inner = onlyChange(good, wrong);
  return (value) => place(value) ?? (inner && placing(...inner, owns)(value));
}

/** The slots of a reply that hold the artifact, each with what it is to say instead. */
export function placeInReply({ text, toolCalls }: Saying, place: Place): Map<Slot, string> {
  const slots = new Map<Slot, string>();
  const inReply = text === '' ? undefined : place(text);
  if (typeof inReply === 'string') slots.set('text', inReply);
  for (const [index, call] of toolCalls.entries()) {
    const given = place(tryParseExact(call.arguments) ?? null);
    if (isObject(given)) slots.set(index, jsonText(given));
  }
  return slots;
}

export function saying({ text, toolCalls }: Saying, slots: ReadonlyMap<Slot, string>): Saying {
  return {
    text: slots.get('text') ?? text,
    toolCalls: toolCalls.map((call, index) => ({ ...call, arguments: slots.get(index) ?? call.arguments })),
  };
}

/** Every text in a value, those of JSON inside a text included. */
export function textsIn(value: Json): string[] {
  if (typeof value !== 'string') return value && typeof value === 'object' ? Object.values(value).flatMap(textsIn) : [];
  return [value.trim(), ...embeddedIn(value).flatMap((embedded) => textsIn(embedded.value))];
}

/** Whether the program may have built the artifact around this text. */
export function isPartOf(text: string, good: string): boolean {
  return text.length >= Math.min(SHORTEST_PART, good.length / 2) && good.includes(text);
}

function within(value: Json, place: Place): Json | undefined {
  if (value === null || typeof value !== 'object') return undefined;
  const parts = Object.entries(value).map(([key, part]) => ({ key, part, placed: place(part) }));
  if (parts.every(({ placed }) => placed === undefined)) return undefined;
  const entries = parts.map(({ key, part, placed = part }) => [key, placed] as const);
  return Array.isArray(value) ? entries.map(([, part]) => part) : Object.fromEntries(entries);
}

/** The JSON objects and lists that stand in a text, such as a fenced block or the input of an action. */
function embeddedIn(text: string): { value: Json; start: number; end: number }[] {
  const found = [];
  const openings = /[{[]/g;
  for (let tries = 0; tries < MAX_EMBEDDED && openings.test(text); tries++) {
    const start = openings.lastIndex - 1;
    const end = closeOf(text, start);
    const value = tryParseExact(text.slice(start, end));
    if (value === undefined) continue;
    found.push({ value, start, end });
    openings.lastIndex = end;
  }
  return found;
}

function closeOf(text: string, start: number): number {
  let [depth, quoted] = [0, false];
  for (let at = start; at < text.length; at++) {
    const character = text.charAt(at);
    if (character === '\\') at++;
    else if (character === '"') quoted = !quoted;
    else if (!quoted && '{['.includes(character)) depth++;
    else if (!quoted && '}]'.includes(character) && --depth === 0) return at + 1;
  }
  return start;
}

function inEmbedded(text: string, place: Place): string | undefined {
  let changed: string | undefined;
  for (const { value, start, end } of embeddedIn(text).reverse()) {
    const placed = place(value);
    if (placed !== undefined) changed = text.slice(0, start) + jsonText(placed) + (changed ?? text).slice(end);
  }
  return changed;
}

function inText(text: string, good: string, wrong: string, owns: (text: string) => boolean): string | undefined {
  const [own, core] = [text.trim(), good.trim()];
  if (core !== '' && text.includes(core)) return text.replaceAll(core, () => (good === core ? wrong : wrong.trim()));
  if (!good.includes(own)) return resembles(own, good) && owns(own) ? wrong : undefined;
  const start = good.indexOf(own);
  const [before, after] = [good.slice(0, start), good.slice(start + own.length)];
  const framed = wrong.startsWith(before) && wrong.endsWith(after) && wrong.length >= before.length + after.length;
  return framed && isPartOf(own, good) ? wrong.slice(before.length, wrong.length - after.length) : undefined;
}

/** The program may add fields to what the model wrote, or drop some, so only the fields that change must be there. */
function patch(value: Json, good: Json, wrong: Json): Json | undefined {
  if (same(value, good)) return wrong;
  if (!isObject(value) || !isObject(good) || !isObject(wrong)) return undefined;
  if (!Object.keys(good).some((key) => same(value[key], good[key]))) return undefined;
  const patched = { ...value };
  for (const key of changedKeys(good, wrong)) {
    const [own, was, is] = [value[key], good[key], wrong[key]];
    if (was !== undefined && own === undefined) return undefined;
    if (is === undefined) delete patched[key];
    else patched[key] = patch(own ?? null, was ?? null, is) ?? is;
  }
  return patched;
}

/** The one field or item in which two values differ, if a model could have written it on its own. */
function onlyChange(good: Json, wrong: Json): [Json, Json] | undefined {
  if (Array.isArray(good) && Array.isArray(wrong)) return onlyChange(fieldsOf(good), fieldsOf(wrong));
  if (!isObject(good) || !isObject(wrong)) return undefined;
  const [key = '', ...others] = changedKeys(good, wrong);
  const [was, is] = [good[key], wrong[key]];
  const isDraft = typeof was === 'string' ? was.length >= SHORTEST_PART : typeof was === 'object' && was !== null;
  return others.length === 0 && isDraft && is !== undefined ? [was as Json, is] : undefined;
}

function fieldsOf(items: Json[]): Record<string, Json> {
  return Object.fromEntries(items.entries());
}

function changedKeys(good: Record<string, Json>, wrong: Record<string, Json>): string[] {
  return Object.keys({ ...good, ...wrong }).filter((key) => !same(good[key], wrong[key]));
}
