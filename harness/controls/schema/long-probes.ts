import { ownPointers } from '../../spec/schema/keywords.js';
import type { Label } from '../labels.js';
import type { SchemaCandidate } from './candidate.js';
import { partSite } from './descend.js';
import { type Grower, refit } from './grow.js';
import { isolate } from './isolate.js';
import { assertionsAt, type Site } from './site.js';
import { presentSites } from './sites.js';
import { inForce, sizeRange } from './synthesis/demands.js';

const LONG_LIST = 40;
const LONG_STRING = 2000;
/** In characters of JSON: a list of larger items is made shorter. */
const LIST_BUDGET = 100_000;

/** A long list with one bad item: the first, a middle one, the last. */
export function* listProbes(site: Site, grower: Grower): Generator<SchemaCandidate> {
  const { items, tuple } = site.node;
  if (!items || !Array.isArray(site.value)) return;
  const affordable = Math.floor(LIST_BUDGET / JSON.stringify(site.value[0] ?? 0).length);
  const longest = Math.min(LONG_LIST, affordable, sizeRange(assertionsAt(site), 'Items')[1]);
  const listOf = (length: number): Site | undefined =>
    refit(site, { also: { type: 'array', minItems: tuple.length + length } }, grower);
  const long = listOf(Math.max(2, longest - tuple.length)) ?? listOf(3) ?? listOf(2);
  if (!long || !Array.isArray(long.value)) return;
  const around = inForce(long.nodes, long.value, grower.judge.evaluate);
  const [first, last] = [tuple.length, long.value.length - 1];
  const places = new Map<number, Label>([
    [(first + last) >> 1, 'middle-item'],
    [first, 'first-item'],
    [last, 'last-item'],
  ]);
  for (const [index, label] of places) {
    const [candidate] = anyBreach(partSite(long, around, index, items), grower);
    if (candidate) yield { ...candidate, kind: 'probe', label };
  }
}

function* anyBreach(top: Site, { judge, random }: Grower): Generator<SchemaCandidate> {
  for (const site of random.shuffle(presentSites([top], judge.evaluate)).slice(0, 10)) {
    for (const pointer of random.shuffle(ownPointers(site.node))) yield* isolate(pointer, site, judge, random);
  }
}

/** A long string that matches its pattern but for one character: the first, a middle one, the last. */
export function* stringProbes(site: Site, grower: Grower): Generator<SchemaCandidate> {
  const pointer = site.node.assertions.find(({ keyword }) => keyword === 'pattern')?.pointer;
  if (!pointer || typeof site.value !== 'string') return;
  const minLength = Math.min(LONG_STRING, sizeRange(assertionsAt(site), 'Length')[1]);
  const long = minLength > 100 ? refit(site, { also: { type: 'string', minLength } }, grower) : undefined;
  if (typeof long?.value !== 'string') return;
  const chars = [...long.value];
  const { isolates } = grower.judge.proofFor(pointer);
  const places: [number, Label][] = [
    [0, 'violation-at-start'],
    [chars.length >> 1, 'violation-in-middle'],
    [chars.length - 1, 'violation-at-end'],
  ];
  for (const [index, label] of places) {
    const value = [...'!x7 '].map((char) => long.put(chars.with(index, char).join(''))).find(isolates);
    if (value !== undefined) yield { pointer, value, base: long.base, expect: 'fail', kind: 'probe', label };
  }
}
