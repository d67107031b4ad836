import { isObject, type Json } from '../../../base/json.js';
import { KINDS, kindOf } from '../../../spec/schema/values.js';
import { makeWord } from '../synthesis/format-samples.js';
import { numbersNear } from '../synthesis/numbers.js';
import type { Breach, Target } from './breaker.js';
import { nearMisses } from './texts.js';
import { valuesOfKind } from './types.js';

/** For `enum` and `const`: another value of the same kind, near misses, then values of other kinds. */
export function* breakAllowed(target: Target, allowed: Json[]): Generator<Breach> {
  const { value = allowed[0] ?? null, others, random, firstOf, search } = target;
  const kind = kindOf(value);
  const similar = typeof value === 'number' ? numbersNear(value, others).filter(Number.isInteger) : [];
  yield ['value-replaced', firstOf([...similar, ...valuesOfKind(kind, undefined, random)]) ?? search({ like: value })];
  if (typeof value === 'string') {
    for (const [label, texts] of random.shuffle(nearMisses(value))) yield [label, firstOf(texts)];
  } else if (typeof value === 'number') {
    yield ['fraction-off', firstOf([value + 0.001])];
    yield ['sign-flipped', firstOf(value === 0 ? [] : [-value])];
  } else if (typeof value === 'boolean') {
    yield ['number-for-boolean', firstOf([Number(value)])];
  } else if (Array.isArray(value)) {
    yield ['extra-item', firstOf([[...value, value[0] ?? makeWord(random)]])];
    yield ['missing-item', firstOf([value.slice(0, -1)])];
  } else if (isObject(value)) {
    yield ['extra-property', firstOf([{ ...value, [makeWord(random)]: true }])];
    yield ['missing-field', firstOf([Object.fromEntries(Object.entries(value).slice(0, -1))])];
  }
  yield [
    'wrong-type',
    firstOf(KINDS.filter((other) => other !== kind).flatMap((other) => valuesOfKind(other, value, random))),
  ];
}
