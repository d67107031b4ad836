import type { Json } from '../../../base/json.js';
import type { Random } from '../../../base/random.js';
import { KINDS, type Kind, kindOf, kindsNamed } from '../../../spec/schema/values.js';
import { makeWord } from '../synthesis/format-samples.js';
import { numbersNear } from '../synthesis/numbers.js';
import type { Breach, Target } from './breaker.js';

/** What a lax check is likeliest to let through in place of each kind. */
const MISTAKEN_FOR: Record<Kind, Kind[]> = {
  string: ['integer', 'null', 'array'],
  integer: ['fraction', 'string', 'boolean'],
  fraction: ['string', 'boolean', 'null'],
  boolean: ['string', 'integer', 'null'],
  object: ['array', 'null', 'string'],
  array: ['string', 'object', 'null'],
  null: ['string', 'integer', 'boolean'],
};

/** Values of a kind, first one that a validator which coerces would take for `value`. */
export function valuesOfKind(kind: Kind, value: Json | undefined, random: Random): Json[] {
  const scalar = typeof value === 'number' || typeof value === 'boolean';
  const values: Record<Kind, () => Json[]> = {
    string: () => [...(scalar ? [String(value)] : []), makeWord(random)],
    integer: () => [typeof value === 'boolean' ? Number(value) : random.integer(2, 999)],
    fraction: () => [random.integer(2, 999) + 0.5],
    boolean: () => [true, false],
    object: () => [{}],
    array: () => [...(typeof value === 'string' ? [[value]] : []), []],
    null: () => [null],
  };
  return values[kind]();
}

export function* breakType({ argument, value, others, random, firstOf, search }: Target): Generator<Breach> {
  const allowed = kindsNamed(argument);
  const kinds = new Set([...MISTAKEN_FOR[value === undefined ? 'null' : kindOf(value)], ...KINDS]);
  let found = false;
  for (const kind of [...kinds].filter((kind) => !allowed.includes(kind))) {
    const near = kind === 'fraction' && typeof value === 'number';
    const wrong = firstOf(
      near ? [value + 0.5, value - 0.5, ...numbersNear(value, others)] : valuesOfKind(kind, value, random),
    );
    found ||= wrong !== undefined;
    yield [near ? 'fraction-off' : 'wrong-type', wrong];
  }
  if (!found) yield ['wrong-type', search()];
}
