import Big from 'big.js';
import { exactNumber } from '../../base/exact-json.js';
import { isObject, type Json } from '../../base/json.js';
import { groupsOf } from '../../base/maps.js';
import type { Random } from '../../base/random.js';
import { fillValue } from '../../spec/text/template.js';
import { everyPart, withPart } from '../parts.js';
import { sameShape } from '../shape.js';
import { innerMisses, nearMisses } from './near-misses.js';
import { otherCase } from './text.js';
import type { Edit, Editor, Site } from './types.js';

const MOST_PLACES = 16;

export const equals: Editor<'equals'> = {
  *breaks({ value, random }) {
    for (let attempt = 0; attempt < 6; attempt++) yield { label: 'value-replaced', value: another(value, random) };
    if (typeof value === 'number')
      yield* [1, -1].map((step): Edit => ({ label: 'value-replaced', value: value + step }));
    for (const miss of missesOf(value, random)) yield { label: 'value-replaced', value: miss.value };
  },

  *probes({ value, random, depth }) {
    yield* missesOf(value, random, depth);
    if (depth === 'gate') return;
    yield* lookAlikes(value);
    if (typeof value === 'string')
      yield* innerMisses(value, random).map((miss): Edit => ({ label: 'inner-changed', value: miss }));
    for (const [path, part] of random.shuffle([...everyPart(value)].slice(1)).slice(0, 2)) {
      for (const miss of missesOf(part, random)) yield { label: miss.label, value: withPart(value, path, miss.value) };
    }
    yield* atEveryDepth(value, random);
  },

  mends: ({ data, context }) => [fillValue(data.value, context)],
};

/** Each inner list and object with an item too many and too few, and each value changed. The items of a list count as one. */
function atEveryDepth(value: Json, random: Random): Edit[] {
  const parts = random.shuffle([...everyPart(value)].slice(1));
  const places = groupsOf(parts, ([path]) => path.join('/').replace(/\b\d+\b/g, '*')).map(([first]) => first);
  const levels = groupsOf(places, ([path]) => String(path.length));
  return levels
    .flatMap((level) => level.slice(0, Math.ceil(MOST_PLACES / levels.length)))
    .flatMap(([path, part]): Edit[] => {
      const edits: Edit[] =
        typeof part === 'object' && part !== null
          ? missesOf(part, random).slice(0, 2)
          : [{ label: 'value-replaced', value: another(part, random) }];
      return edits.map((edit) => ({ ...edit, value: withPart(value, path, edit.value) }));
    });
}

/** Values that are equal only once they are sorted, made a set or converted. */
function lookAlikes(value: Json): Edit[] {
  const quoted = (): Edit => ({ label: 'quoted', value: String(value), malformed: true });
  // There is no `true` for 1, since Python's plain `== 1` takes it.
  if (typeof value === 'number') return [quoted()];
  if (typeof value === 'boolean')
    return [quoted(), { label: 'number-for-boolean', value: Number(value), malformed: true }];
  if (!Array.isArray(value)) return [];
  return [
    { label: 'reordered', value: value.toReversed() },
    { label: 'duplicate-item', value: [...value, ...value.slice(-1)] },
  ];
}

/** A value of the same type that differs in one leaf. */
export function another(value: Json, random: Random): Json {
  if (typeof value === 'boolean') return !value;
  if (value === null || value === '') return 'none';
  if (typeof value !== 'object') return sameShape(value, random);
  const parts = Object.entries(value);
  if (parts.length === 0) return Array.isArray(value) ? ['extra'] : { extra: true };
  const [step, part] = random.pick(parts);
  return withPart(value, [step], another(part, random));
}

export function missesOf(value: Json, random: Random, depth?: Site['depth']): Edit[] {
  if (typeof value === 'string') {
    const misses = nearMisses(value, random).map(([label, miss]): Edit => ({ label, value: miss }));
    const recased = otherCase(value, depth);
    if (recased === value) return misses;
    return [...misses, { label: 'case-changed', value: recased, expect: 'either', neighbour: value }];
  }
  if (typeof value === 'number') {
    return [
      { label: 'fraction-off', value: new Big(value).plus(Number.isInteger(value) ? '0.01' : '0.001').toNumber() },
      { label: 'sign-flipped', value: -value },
      { label: 'last-changed', value: new Big(value).plus(1).toNumber() },
    ];
  }
  if (typeof value === 'bigint') {
    // A verifier that reads numbers as doubles cannot tell one of these from the value.
    return [1n, -1n].map((step) => ({
      label: 'last-changed',
      value: exactNumber(String(value + step)),
    }));
  }
  if (Array.isArray(value)) {
    const item = (index: number): Json => another(value.at(index) ?? null, random);
    return [
      { label: 'extra-item', value: [...value, item(-1)] },
      { label: 'missing-item', value: value.slice(0, -1) },
      { label: 'first-item', value: value.toSpliced(0, 1, item(0)) },
      { label: 'last-item', value: value.toSpliced(-1, 1, item(-1)) },
    ];
  }
  if (!isObject(value)) return [];
  return [
    { label: 'extra-item', value: { ...value, extra: true } },
    { label: 'missing-item', value: Object.fromEntries(Object.entries(value).slice(0, -1)) },
  ];
}
