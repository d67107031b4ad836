// A function cannot be looked into, so the artifacts that break it alone are searched for.
import Big from 'big.js';
import { isObject, type Json } from '../../base/json.js';
import { textOf } from '../../spec/text/template.js';
import { everyPart, type Path, partAt, withPart } from '../parts.js';
import type { Site } from './types.js';

const MOST_VALUES = 12;
const MOST_PARTS = 60;
const MOST_TOKENS = 16;
const MOST_SIBLINGS = 8;
const MOST_EDITS = 3;
/** How many artifacts of one round are edited again in the next, and how many are tried in all. */
const BEAM = 48;
const TRIES = 12_000;
/** The tries are fewer where each one copies more than this many characters. */
const USUAL_SIZE = 500;

/** The artifact with one value of the context in place of a part or of one word or number, the largest place first. */
export function* withContextValues(value: Json, { context }: Pick<Site, 'context'>): Generator<Json> {
  const known = [...new Set(leavesOf(context).map(([, leaf]) => leaf))];
  const values = (['number', 'string'] as const).flatMap((type) =>
    known.filter((leaf) => typeof leaf === type && leaf !== '').slice(0, MOST_VALUES),
  );
  for (const [path, part] of leavesOf(value).slice(0, MOST_PARTS)) {
    for (const other of values) {
      if (typeof part === 'string') yield withPart(value, path, textOf(other));
      else if (typeof part === typeof other) yield withPart(value, path, other);
    }
    if (typeof part !== 'string') continue;
    for (const { text, isNumber, replaced } of tokensOf(part)) {
      const alike = values.filter((other) => (typeof other === 'number') === isNumber && other !== text);
      for (const other of alike) yield withPart(value, path, replaced(textOf(other)));
    }
  }
}

/**
 * Artifacts two or three edits away that break the clause and no other. One edit is not enough where the clause has
 * two ways to hold, or where breaking it breaks another clause too, as a changed price does a total.
 */
export function* severalEdits(site: Site, firstEdits: Json[]): Generator<Json> {
  const seen = new Set([textOf(site.value)]);
  let tries = TRIES * Math.min(1, USUAL_SIZE / textOf(site.value).length);
  let round = [...firstEdits, ...smallEdits(site.value, site)];
  for (let edits = 2; edits <= MOST_EDITS; edits++) {
    const distinct = new Map(round.map((value) => [textOf(value), value]));
    const shuffled = site.random.shuffle([...distinct.values()]).slice(0, 10 * BEAM);
    // Those that break the clause need another mended, and those that break nothing need a second way closed.
    const broken = shuffled.filter((value) => !site.holds(value)).slice(0, BEAM);
    const harmless = shuffled.filter((value) => site.holds(value) && site.fits(value)).slice(0, BEAM);
    const searches = [...broken, ...harmless].map((start) => smallEdits(start, site));
    // The last round gets what the one before it leaves.
    const floor = edits < MOST_EDITS ? tries / 3 : 0;
    round = [];
    for (const value of inTurn(searches)) {
      if (--tries < floor) break;
      if (seen.size === seen.add(textOf(value)).size) continue;
      if (!site.holds(value) && site.fits(value)) yield value;
      else round.push(value);
    }
  }
}

function* inTurn(searches: Iterator<Json>[]): Generator<Json> {
  for (const search of searches) {
    const next = search.next();
    if (next.done) continue;
    yield next.value;
    searches.push(search);
  }
}

/** Edits that may make up for an earlier one, the likeliest first. */
function* smallEdits(value: Json, site: Site): Generator<Json> {
  const leaves = leavesOf(value).slice(0, MOST_PARTS);
  const numbers = leaves.flatMap(([path, leaf]) => (typeof leaf === 'number' ? [{ path, leaf }] : []));
  const changes = leaves.map(([path, leaf]) => ({ path, leaf, before: partAt(site.value, path) }));
  const changed = changes.filter(({ leaf, before }) => leaf !== before);
  for (const { leaf: now, before } of changed) {
    // A value that stands in two places changes in both.
    for (const [path, leaf] of leaves) if (leaf === before) yield withPart(value, path, now);
    if (typeof now !== 'number' || typeof before !== 'number') continue;
    const shift = new Big(now).minus(before);
    for (const { path, leaf } of numbers) {
      yield* [shift, shift.neg()].map((by) => withPart(value, path, by.plus(leaf).toNumber()));
    }
  }
  for (const { path } of numbers) {
    yield* derivedFor(value, path).map((number) => withPart(value, path, number));
  }
  yield* withContextValues(value, site);
  for (const [path, leaf] of leaves) yield* stepsFrom(leaf).map((other) => withPart(value, path, other));
}

/** What a number may have been computed as: from two numbers beside it, or as a count or a sum of a list beside it. */
function derivedFor(value: Json, path: Path): number[] {
  const parent = partAt(value, path.slice(0, -1));
  const siblings = isObject(parent) ? Object.entries(parent).filter(([key]) => key !== path.at(-1)) : [];
  const numbers = siblings.flatMap(([, part]) => (typeof part === 'number' ? [part] : [])).slice(0, MOST_SIBLINGS);
  const pairs = numbers.flatMap((a, index) => numbers.slice(index + 1).flatMap((b) => [a + b, a * b, a - b, b - a]));
  const lists = siblings.flatMap(([, part]) => (Array.isArray(part) ? [part] : []));
  const derived = [...lists.flatMap((list) => [list.length, ...sumsOf(list)]), ...pairs];
  return derived.filter(Number.isFinite);
}

/** The sums of a list's numbers, of each field of its items, and of each product of two fields. */
function sumsOf(list: Json[]): number[] {
  const sum = (of: (item: Json) => number): number => list.reduce<number>((total, item) => total + of(item), 0);
  const [first] = list;
  if (!isObject(first)) return [sum((item) => (typeof item === 'number' ? item : Number.NaN))];
  const fields = Object.keys(first)
    .filter((key) => typeof first[key] === 'number')
    .slice(0, MOST_SIBLINGS);
  const at = (item: Json, key: string): number => Number(partAt(item, [key]));
  return fields.flatMap((a, index) => [
    sum((item) => at(item, a)),
    ...fields.slice(index + 1).map((b) => sum((item) => at(item, a) * at(item, b))),
  ]);
}

function stepsFrom(leaf: Json): Json[] {
  if (typeof leaf === 'boolean') return [!leaf];
  if (typeof leaf === 'number') return [leaf + 1, leaf - 1, 0, -leaf, Math.min(leaf * 1000, 1e15)];
  if (typeof leaf !== 'string') return [];
  const tokens = tokensOf(leaf).flatMap(({ text, isNumber, replaced }) =>
    (isNumber ? [Number(text) + 1, Number(text) - 1, ''] : ['']).map((other) => replaced(String(other))),
  );
  return ['', ...tokens];
}

function tokensOf(text: string): { text: string; isNumber: boolean; replaced(by: string): string }[] {
  const tokens = [...text.slice(0, 2000).matchAll(/\d+(?:\.\d+)?|\p{L}+/gu)].map(({ 0: token, index }) => ({
    text: token,
    isNumber: /^\d/.test(token),
    replaced: (by: string) => text.slice(0, index) + by + text.slice(index + token.length),
  }));
  return tokens.sort((a, b) => Number(b.isNumber) - Number(a.isNumber)).slice(0, MOST_TOKENS);
}

function leavesOf(value: Json): [Path, Json][] {
  return [...everyPart(value)].filter(([, part]) => typeof part !== 'object');
}
