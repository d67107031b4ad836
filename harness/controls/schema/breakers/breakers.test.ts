import { expect, test } from 'vitest';
import { DRAFT_2020 } from '../testing/arbitrary.js';
import { bundleOf, draw } from '../testing/draw.js';

const word = expect.stringMatching(/^([a-z][aeiou]){3}$/);
const number = expect.any(Number);

test.each([
  [
    'type',
    { type: 'integer' },
    4,
    [
      ['fraction-off', 4.5],
      ['wrong-type', '4'],
      ['wrong-type', true],
    ],
  ],
  [
    'type',
    { type: 'boolean' },
    true,
    [
      ['wrong-type', 'true'],
      ['wrong-type', 1],
      ['wrong-type', null],
    ],
  ],
  [
    'type',
    { type: 'string' },
    'a',
    [
      ['wrong-type', number],
      ['wrong-type', null],
      ['wrong-type', ['a']],
    ],
  ],
  [
    'type',
    { type: 'object' },
    {},
    [
      ['wrong-type', []],
      ['wrong-type', null],
      ['wrong-type', word],
    ],
  ],
  [
    'type',
    { type: 'array' },
    [],
    [
      ['wrong-type', word],
      ['wrong-type', {}],
      ['wrong-type', null],
    ],
  ],
  [
    'type',
    { type: 'null' },
    null,
    [
      ['wrong-type', word],
      ['wrong-type', number],
      ['wrong-type', true],
    ],
  ],
  [
    'type',
    { type: 'number' },
    1.5,
    [
      ['wrong-type', '1.5'],
      ['wrong-type', true],
      ['wrong-type', null],
    ],
  ],
  [
    'type',
    { type: 'integer', maximum: 4 },
    4,
    [
      ['fraction-off', 3.5],
      ['wrong-type', '4'],
      ['wrong-type', true],
    ],
  ],
  [
    'const',
    { const: 3 },
    3,
    [
      ['value-replaced', 2],
      ['fraction-off', 3.001],
      ['sign-flipped', -3],
      ['wrong-type', '3'],
    ],
  ],
  [
    'const',
    { const: true },
    true,
    [
      ['value-replaced', false],
      ['number-for-boolean', 1],
      ['wrong-type', 'true'],
    ],
  ],
  [
    'const',
    { const: [1, 2] },
    [1, 2],
    [
      ['value-replaced', []],
      ['extra-item', [1, 2, 1]],
      ['missing-item', [1]],
      ['wrong-type', word],
    ],
  ],
  [
    'minLength',
    { minLength: 2 },
    'abc',
    [
      ['past-min', 'a'],
      ['empty', ''],
    ],
  ],
  ['minItems', { minItems: 1 }, [1], [['past-min', []]]],
  ['maxItems', { maxItems: 2 }, [1], [['past-max', [1, 1, 1]]]],
  [
    'multipleOf',
    { multipleOf: 4 },
    8,
    [
      ['edited', 10],
      ['fraction-off', 8.04],
    ],
  ],
  ['multipleOf', { multipleOf: 4, maximum: 8 }, 8, [['edited', 6]]],
  ['multipleOf', { multipleOf: 3, type: 'integer' }, 9, [['edited', 8]]],
  [
    'uniqueItems',
    { uniqueItems: true },
    [1, 2, 3],
    [
      ['duplicate-item', [1, 2, 3, 3]],
      ['duplicate-item', [1, 2, 3, 1]],
    ],
  ],
  [
    'uniqueItems',
    { uniqueItems: true, maxItems: 3 },
    [1, 2, 3],
    [
      ['duplicate-item', [1, 3, 3]],
      ['duplicate-item', [1, 2, 1]],
    ],
  ],
  ['required/0', { required: ['a'] }, { a: 1, b: 2 }, [['missing-field', { b: 2 }]]],
  [
    'dependencies',
    { dependencies: { a: ['b', 'c'] } },
    { a: 1, b: 2, c: 3 },
    [
      ['missing-field', { a: 1, c: 3 }],
      ['missing-field', { a: 1, b: 2 }],
    ],
  ],
  ['not', { not: { const: 'x' } }, 'a', [['value-inserted', 'x']]],
  ['format', { format: 'int32' }, 1, [['bad-format', 2 ** 32]]],
  ['format', { format: 'date', pattern: '^[\\d-]+$' }, '2024-01-31', [['bad-format', '9999-99-99']]],
  ['format', { format: 'date', minLength: 10, pattern: '^2.{9}$' }, '2024-01-31', [['bad-format', '2024-% (\\ ']]],
  ['maxContains', { $schema: DRAFT_2020, contains: { const: 1 }, maxContains: 1 }, [1], [['past-max', [1, 1]]]],
  [
    'minContains',
    { $schema: DRAFT_2020, contains: { const: 1 }, minContains: 3, maxItems: 3 },
    [1, 1, 1],
    [['past-min', expect.toSatisfy((list) => list.filter((it) => it === 1).length === 2)]],
  ],
])('%s of %j is broken from %j in these ways', (keyword, schema, good, expected) => {
  const candidates = draw(bundleOf(schema), [good], { probes: false }).filter(
    ({ pointer }) => pointer === `#/${keyword}`,
  );
  expect(candidates.map(({ label, value }) => [label, value])).toEqual(expected);
});
