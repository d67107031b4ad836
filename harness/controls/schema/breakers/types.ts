import { isObject, type Json } from '../../../base/json.js';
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

const MAX_EDITS = 1000;

/** Edits made with no regard to the schema, the shallowest first, for where reasoning about it finds nothing. */
export function* blindEdits(value: Json, random: Random): Generator<Json> {
  const strangers = KINDS.flatMap((kind) => valuesOfKind(kind, undefined, random));
  const word = makeWord(random);
  const places = [{ part: value, put: (other: Json): Json => other }];
  let count = 0;
  for (const { part, put } of places) {
    for (const edited of [...editsOf(part, word), ...strangers]) {
      if (++count > MAX_EDITS) return;
      yield put(edited);
    }
    if (Array.isArray(part)) {
      for (const [index, item] of part.entries())
        places.push({ part: item, put: (other) => put(part.with(index, other)) });
    } else if (isObject(part)) {
      for (const [name, held] of Object.entries(part))
        places.push({ part: held, put: (other) => put({ ...part, [name]: other }) });
    }
  }
}

function editsOf(value: Json, word: string): Json[] {
  if (typeof value === 'number') return [value + 1, value - 1, value + 0.5, 0, -1, 2 ** 40, -(2 ** 40)];
  if (typeof value === 'string') return ['', `${value}_${word}`, `! ${word} %`, value.padEnd(2000, value)];
  if (Array.isArray(value)) return [value.slice(1), value.slice(0, -1), [...value, value[0] ?? word]];
  if (!isObject(value)) return [];
  const entries = Object.entries(value).slice(0, 100);
  const fewer = entries.map(([name]) => Object.fromEntries(Object.entries(value).filter(([other]) => other !== name)));
  return [...fewer, { ...value, [word]: 1 }];
}
