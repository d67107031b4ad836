import fc from 'fast-check';
import { expect, test } from 'vitest';
import { DRAFT_07, DRAFT_2019, DRAFT_2020, smallSchema, smallValue } from '../../controls/schema/testing/arbitrary.js';
import { ajvVerdicts, withoutKeyword } from '../../controls/schema/testing/oracle.js';
import { brokenKeywords, createEvaluator } from './evaluate.js';
import { graphOf } from './graph.js';
import { keywordPointers } from './keywords.js';

const broken = (root, value) => [...brokenKeywords({ root, files: {} }, value)].sort();

test('agrees with Ajv on random schemas, whole and without a keyword, and blames only listed keywords', () => {
  const values = fc.sample(smallValue, { seed: 2, numRuns: 60 });
  const agrees = (root, index) => {
    const bundle = { root, files: {} };
    const pointers = keywordPointers(bundle);
    const blamed = values.map((value) => [...brokenKeywords(bundle, value)]);
    expect(blamed.map((list) => list.length === 0)).toEqual(values.map(ajvVerdicts(root)));
    expect(pointers).toEqual(expect.arrayContaining([...new Set(blamed.flat())]));
    const pointer = pointers[index % pointers.length];
    if (pointer === undefined) return;
    const lenient = values.map((value) => createEvaluator(pointer)(graphOf(bundle).root, value).faults.length === 0);
    expect(lenient).toEqual(values.map(ajvVerdicts(withoutKeyword(root, pointer))));
  };
  fc.assert(fc.property(smallSchema, fc.nat(), agrees), { seed: 2, numRuns: 200 });
});

const shapes = {
  oneOf: [
    { required: ['radius'], properties: { kind: { const: 'circle' }, radius: { minimum: 0 } } },
    { required: ['side'], properties: { kind: { const: 'square' } } },
  ],
};

test.each([
  ['each missing name', { required: ['a', 'b', 'c'] }, { b: 1 }, ['#/required/0', '#/required/2']],
  ['an escaped name', { properties: { 'a/~': false } }, { 'a/~': 1 }, ['#/properties/a~1~0']],
  ['a name that every object inherits', { required: ['constructor'] }, {}, ['#/required/0']],
  ['the definition, not the reference', { $ref: '#/$defs/a', $defs: { a: { maximum: 1 } } }, 2, ['#/$defs/a/maximum']],
  [
    'a sibling of $ref in draft 07',
    { $schema: DRAFT_07, $ref: '#/$defs/a', maximum: 1, $defs: { a: {} } },
    2,
    ['#/maximum'],
  ],
  ['the branch that the tag names', shapes, { kind: 'circle', radius: -1 }, ['#/oneOf/0/properties/radius/minimum']],
  ['oneOf where no branch is nearest', shapes, { kind: 'star' }, ['#/oneOf']],
  ['oneOf where two branches hold', shapes, { radius: 1, side: 1 }, ['#/oneOf']],
  ['not, and nothing under it', { not: { type: 'string' } }, 'a', ['#/not']],
  ['nothing for a decimal multiple', { multipleOf: 0.01 }, 19.99, []],
  ['nothing for one character of two code units', { maxLength: 1 }, '😀', []],
  ['nothing for null where it is nullable', { type: 'string', nullable: true }, null, []],
  [
    'equal objects with keys in another order',
    { uniqueItems: true },
    [
      { a: 1, b: 2 },
      { b: 2, a: 1 },
    ],
    ['#/uniqueItems'],
  ],
  ['nothing for a keyword of a later draft', { $schema: DRAFT_07, prefixItems: [false] }, [1], []],
  ['a keyword of a later draft where none is named', { prefixItems: [false] }, [1], ['#/prefixItems/0']],
  ['too few matches', { contains: { const: 1 }, minContains: 2 }, [1, 2], ['#/minContains']],
  [
    'a property, and not unevaluatedProperties as well',
    { allOf: [{ properties: { a: { type: 'string' } } }], unevaluatedProperties: false },
    { a: 1 },
    ['#/allOf/0/properties/a/type'],
  ],
  [
    'a property that only a failed branch evaluated',
    { anyOf: [{ properties: { a: { type: 'string' } } }, true], unevaluatedProperties: false },
    { a: 1 },
    ['#/unevaluatedProperties'],
  ],
])('blames %s', (_, schema, value, pointers) => {
  expect(broken(schema, value)).toEqual(pointers);
});

test.each([
  [DRAFT_2019, { $recursiveAnchor: true }, { $recursiveRef: '#' }],
  [DRAFT_2020, { $dynamicAnchor: 'node' }, { $dynamicRef: '#node' }],
])('a dynamic reference of %s leads to the schema that extends it', ($schema, anchor, reference) => {
  const tree = { $id: 'tree', ...anchor, properties: { child: reference } };
  const named = {
    $schema,
    $id: 'https://example.com/named',
    ...anchor,
    $ref: 'tree',
    required: ['name'],
    $defs: { tree },
  };
  expect(broken(named, { name: 'a', child: {} })).toEqual(['#/required/0']);
});

test('alternatives that recurse cost no more than the value is deep, and too deep a value is refused', () => {
  const schema = { oneOf: [{ items: { $ref: '#' } }, { items: { $ref: '#' }, minItems: 5 }] };
  const nested = (depth) => JSON.parse('['.repeat(depth) + ']'.repeat(depth));
  expect(broken(schema, nested(100))).toEqual([]);
  expect(() => broken(schema, nested(2000))).toThrow('nested too deeply');
});

test('lists what can reject a value, and nothing idle, unused or under not and if', () => {
  const root = {
    title: 'x',
    minItems: 0,
    uniqueItems: false,
    format: 'unheard-of',
    required: ['a'],
    if: { type: 'string' },
    else: { not: { const: 1 } },
    properties: { type: { $ref: '#/$defs/used' }, b: true, c: false },
    $defs: { used: { type: 'string' }, unused: { type: 'null' } },
  };
  expect(keywordPointers({ root, files: {} })).toEqual([
    '#/$defs/used/type',
    '#/else/not',
    '#/properties/c',
    '#/required/0',
  ]);
});
