import { expect, test } from 'vitest';
import { createRandom } from '../../../base/random.js';
import { assertionsOf } from '../../../spec/schema/assertions.js';
import { createEvaluator } from '../../../spec/schema/evaluate.js';
import { graphOf } from '../../../spec/schema/graph.js';
import { DRAFT_2020 } from '../testing/arbitrary.js';
import { bundleOf } from '../testing/draw.js';
import { ajvVerdicts } from '../testing/oracle.js';
import { conditional } from '../testing/schemas.js';
import { sampleOf } from './format-samples.js';
import { numbersNear } from './numbers.js';
import { matchOf } from './strings.js';
import { synthesise } from './synthesise.js';

const nodeOf = (schema) => graphOf(bundleOf(schema)).root;
const make = (schema, { avoid = [], seed = 1, ...goal } = {}) =>
  synthesise(
    { nodes: [nodeOf(schema)], avoid: avoid.map(nodeOf), ...goal },
    { random: createRandom(seed, 'test'), evaluate: createEvaluator() },
  );
const closed = (...names) => ({
  properties: Object.fromEntries(names.map((name) => [name, { const: name }])),
  additionalProperties: false,
});

test.each([
  ['a value that already fits', { minimum: 3 }, { like: 8 }, 8],
  ['the value that the schema offers', { type: 'string', examples: [{}, '', 'Sam'], default: 'Kim' }, {}, 'Sam'],
  ['its default', { type: 'integer', default: 12 }, {}, 12],
  ['the one value of an enum that is not avoided', { enum: [1, 2, 3] }, { avoid: [{ enum: [1, 3] }] }, 2],
  ['null', { type: 'null' }, {}, null],
  ['the only integer in a range', { type: 'integer', exclusiveMinimum: 4000, exclusiveMaximum: 4002 }, {}, 4001],
  [
    'the only common multiple',
    { allOf: [{ multipleOf: 70 }, { multipleOf: 110 }], type: 'number', minimum: 7000, maximum: 8000 },
    {},
    7700,
  ],
  ['a text stretched', { type: 'string', minLength: 5 }, { like: 'abc' }, 'abccc'],
  ['a text cut', { type: 'string', maxLength: 2 }, { like: 'abcd' }, 'ab'],
  ['a text stretched inside its pattern', { pattern: '^a+bc$', minLength: 6 }, { like: 'aabc' }, 'aaaabc'],
  ['a list grown from its own items', { minItems: 5 }, { like: [1, 2] }, [1, 2, 1, 2, 1]],
  ['a list cut', { maxItems: 2 }, { like: [1, 2, 3] }, [1, 2]],
  [
    'a list with its bad item replaced',
    { items: { enum: ['a', 'b'], not: { const: 'b' } } },
    { like: ['a', 'b'] },
    ['a', 'a'],
  ],
  [
    'a list with what it must contain',
    { $schema: DRAFT_2020, type: 'array', contains: { const: 'x' }, minContains: 3 },
    {},
    ['x', 'x', 'x'],
  ],
  [
    'a property with those that it needs',
    { ...closed('a', 'b', 'c', 'd'), required: ['a'], dependencies: { a: ['b'], b: ['c'] } },
    {},
    { a: 'a', b: 'b', c: 'c' },
  ],
  ['an object less what is barred', closed('a', 'b'), { like: { a: 'a', b: 'b', z: 1 }, absent: ['b'] }, { a: 'a' }],
  ['an object cut', { maxProperties: 1 }, { like: { a: 1, b: 2 } }, { a: 1 }],
  ['declared properties before invented ones', { ...closed('a', 'b'), minProperties: 2 }, {}, { a: 'a', b: 'b' }],
  [
    'an object without what the avoided one needs',
    { required: ['a'] },
    { like: { a: 1, b: 2 }, avoid: [{ required: ['a', 'b'] }] },
    { a: 1 },
  ],
  [
    'an object with what the avoided one bars',
    closed('a', 'b'),
    { like: { a: 'a' }, avoid: [closed('a')] },
    { a: 'a', b: 'b' },
  ],
  [
    'the branch that the value is in',
    conditional({ required: ['a'] }, { required: ['b'], ...closed('a', 'b') }, false),
    { like: { a: 'a' } },
    { a: 'a', b: 'b' },
  ],
])('makes %s', (_, schema, goal, expected) => {
  expect(make(schema, goal)).toEqual(expected);
});

test.each([
  false,
  { type: 'string', minLength: 3, maxLength: 2 },
  { type: 'array', minItems: 5001 },
  { type: 'object', minProperties: 1001 },
  { type: 'integer', minimum: 0.2, maximum: 0.8 },
  { allOf: [{ type: 'string' }, { type: 'null' }] },
  { type: 'object', required: ['a'], propertyNames: { minLength: 2 } },
])('gives up on %j', (schema) => {
  expect(make(schema)).toBeUndefined();
});

test('numbers come nearest first, in steps that the keywords allow', () => {
  const near = (centre, keywords) => numbersNear(centre, assertionsOf(keywords, '#')).slice(0, 4);
  expect(near(5, { exclusiveMinimum: 5 })).toEqual([5.000001, 5.000002, 5.001, 5.002]);
  expect(near(10, { multipleOf: 4 })).toEqual([8, 12, 4, 16]);
  expect(near(2 ** 60, { exclusiveMinimum: 2 ** 60 }).map((it) => it - 2 ** 60)).toEqual([1024, 2048]);
});

test('a sample of each format is of that format', () => {
  const formats =
    'date time iso-time date-time iso-date-time duration uri url uri-reference uri-template email hostname ipv4 ipv6 uuid json-pointer json-pointer-uri-fragment relative-json-pointer byte';
  for (const format of formats.split(' ')) {
    expect(ajvVerdicts({ type: 'string', format })(sampleOf(format, createRandom(1, format))), format).toBe(true);
  }
  expect(sampleOf('constructor', createRandom(1, 'test'))).toBeUndefined();
});

test('a match is drawn for Unicode properties, at its longest on request, and never huge', () => {
  const drawn = (pattern, repeats = 4) => matchOf(pattern, repeats, false, createRandom(1, 'test'));
  expect(drawn('^\\p{N}{3}\\p{Lu}{2}$')).toMatch(/^\d{3}\w{2}$/);
  expect(drawn('a{1,9}', 64)).toBe('a'.repeat(9));
  expect(drawn('a{2,900}', 1)).toMatch(/^a{2,3}$/);
  expect([drawn('(a{1000}){1000}'), drawn('(')]).toEqual([undefined, undefined]);
});

// Later rounds stray further from the plainest value, and only a goal that refuses all shows them.
