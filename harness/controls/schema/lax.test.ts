import { expect, test } from 'vitest';
import { bundleOf, draw, expectProved, isolatedBy } from './testing/draw.js';
import { conditional } from './testing/schemas.js';

const badValues = (schema, good) =>
  draw(bundleOf(schema), [good]).flatMap(({ expect, value }) => (expect === 'fail' ? [value] : []));
const isList = Array.isArray;

test.each([
  ['ignores a sign', { const: 5 }, 5, (n) => n === 5 || n === -5],
  ['rounds', { const: 5 }, 5, (n) => typeof n === 'number' && Math.round(n) === 5],
  ['takes any whole number', { enum: [2, 4] }, 2, Number.isInteger],
  ['looks only at numbers', { enum: [2, 4] }, 2, (n) => typeof n !== 'number' || n === 2 || n === 4],
  ['allows extra items', { const: [1, 2] }, [1, 2], (list) => isList(list) && list[0] === 1 && list[1] === 2],
  ['allows missing items', { const: [1, 2] }, [1, 2], (list) => isList(list) && String(list) === '1'],
  ['allows extra fields', { const: { a: 1 } }, { a: 1 }, (it) => it?.a === 1],
  ['allows missing fields', { const: { a: 1, b: 2 } }, { a: 1, b: 2 }, (it) => JSON.stringify(it) === '{"a":1}'],
  ['has a tolerance', { multipleOf: 5 }, 10, (n) => Math.abs(n % 5) < 0.1],
  ['takes a fraction for an integer', { type: 'integer', maximum: 3 }, 3, (n) => typeof n === 'number'],
  ['compares neighbours only', { uniqueItems: true }, [1, 2, 3], (list) => list.every((n, at) => n !== list[at - 1])],
  ['lets an empty text through', { minLength: 3 }, 'abc', (text) => !text || text.length >= 3],
  ['takes anyOf for oneOf', { oneOf: [{ minimum: 5 }, { maximum: 9 }] }, 1, (n) => n >= 5 && n <= 9],
  ['checks one of two dependents', { dependencies: { a: ['b', 'c'] } }, {}, (it) => 'b' in it],
  ['takes false for 0', { type: 'integer', minimum: 0 }, 0, (n) => n === false],
  ['takes true for the constant 1', { type: 'integer', const: 1 }, 1, (n) => n === true],
  ['takes 0 for false', { anyOf: [{ type: 'boolean' }, { type: 'null' }] }, false, (n) => n === 0],
  [
    'takes false for 0 in one use of a definition',
    { properties: { a: { $ref: '#/$defs/n' }, b: { $ref: '#/$defs/n' } }, $defs: { n: { type: 'integer' } } },
    { a: 1, b: 0 },
    (it) => it.a === 1 && it.b === false,
  ],
  ["forgets a count's upper end", { pattern: '^[a-z]{1,8}$' }, 'ab', (text) => /^[a-z]+$/.test(text)],
])('a check that %s meets a known-bad that it passes', (_, schema, good, lax) => {
  expect(badValues(schema, good).filter(lax)).not.toEqual([]);
});

test.each([
  ['differ', { type: 'array', minItems: 4, uniqueItems: true, items: { enum: [1, 2, 3, 4] } }, ['minItems']],
  ['are short enough to fail a `not`', { not: { minLength: 2 }, pattern: '^[a-z]*$' }, ['pattern']],
  [
    'are long enough to fail a `not`',
    { type: 'array', not: { maxItems: 30 }, items: { minimum: 1 } },
    ['items/minimum'],
  ],
  ['are fractions', { type: 'number', not: { type: 'integer' }, minimum: 3 }, ['minimum']],
  ['bring their dependents', { type: 'object', required: ['a'], dependencies: { a: ['b'] } }, ['dependencies']],
  ['are objects though no type says so', { properties: { a: { minimum: 1 } } }, ['properties/a/minimum']],
  ['match a pattern at length', { type: 'string', pattern: '^id-', minLength: 40 }, ['pattern', 'minLength']],
  [
    'take one alternative and no other',
    { type: 'integer', oneOf: [{ multipleOf: 2 }, { multipleOf: 3 }], minimum: 100 },
    ['oneOf', 'minimum'],
  ],
  [
    'avoid a condition',
    { type: 'string', ...conditional({ maxLength: 20 }, false, { pattern: '^a' }) },
    ['else/pattern'],
  ],
])('where no example has the property, values are made that %s', (_, inner, keywords) => {
  const schema = { properties: { it: inner } };
  const wanted = keywords.map((keyword) => `#/properties/it/${keyword}`);
  for (const seed of [1, 2, 3]) {
    const candidates = draw(bundleOf(schema), [{}], { seed, probes: false });
    expectProved(schema, candidates);
    expect(isolatedBy(candidates)).toEqual(expect.arrayContaining(wanted));
  }
});

test('a bound with no value inside it is probed alone, and one past 2^53 is not', () => {
  const goods = (schema, good) => draw(bundleOf(schema), [good]).filter(({ label }) => label?.startsWith('at-'));
  expect(goods({ maxLength: 2, pattern: '^(ab)*$' }, '')).toEqual([
    expect.not.objectContaining({ neighbour: expect.anything() }),
  ]);
  expect(goods({ maximum: 2 ** 63 }, 1)).toEqual([]);
});
