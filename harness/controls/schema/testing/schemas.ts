import { DRAFT_2019, DRAFT_2020 } from './arbitrary.js';

export const conditional = (condition, whenTrue, whenFalse) =>
  Object.fromEntries([
    ['if', condition],
    ['then', whenTrue],
    ['else', whenFalse],
  ]);

export const order = {
  type: 'object',
  required: ['id', 'lines'],
  additionalProperties: false,
  properties: {
    id: { type: 'string', pattern: '^ORD-\\d{4}$' },
    note: { type: 'string', minLength: 3, maxLength: 200, pattern: '^[a-z ]+$' },
    state: { enum: ['open', 'paid'] },
    discount: { type: 'number', exclusiveMinimum: 0, maximum: 0.5 },
    billing: { $ref: '#/definitions/address' },
    shipping: { $ref: '#/definitions/address' },
    lines: {
      type: 'array',
      minItems: 1,
      items: { type: 'object', required: ['count'], properties: { count: { type: 'integer', minimum: 1 } } },
    },
  },
  definitions: {
    address: { type: 'object', required: ['zip'], properties: { zip: { type: 'string', pattern: '^\\d{5}$' } } },
  },
};

export const anOrder = { id: 'ORD-1234', lines: [{ count: 2 }] };

const FORMATS = 'date time date-time duration uri uri-reference uri-template email hostname ipv4 ipv6 uuid regex';

const closed = (properties) => ({ properties, additionalProperties: false });

/** Each schema with a valid value that shows as little of it as it can, and the keywords that cannot be broken alone. */
export const cases = {
  'alternatives that differ only in the properties that they allow': [
    { oneOf: ['mail', 'chat', 'hook', 'page'].map((name) => closed({ [name]: { maxLength: 9 }, when: {}, why: {} })) },
    { mail: 'a' },
  ],
  'a list of objects or a list of texts': [
    {
      anyOf: [
        { items: { type: 'object', required: ['id'], properties: { id: { minimum: 1 } } } },
        { items: { type: 'string' } },
      ],
    },
    [{ id: 1 }],
    ['#/anyOf/0/items/type', '#/anyOf/1/items/type'],
  ],
  'optional properties and definitions': [order, anOrder],
  numbers: [{ type: 'number', minimum: 0.25, exclusiveMaximum: 10, multipleOf: 0.25 }, 1],
  'a limit past 2^53': [{ type: 'integer', maximum: 2 ** 63 }, 1],
  formats: [{ properties: Object.fromEntries(FORMATS.split(' ').map((format) => [format, { format }])) }, {}],
  'a format with a pattern and a length': [
    { properties: { site: { type: 'string', format: 'uri', pattern: '^https://', maxLength: 60 } } },
    {},
  ],
  'a length that a pattern only just allows': [
    { pattern: '^[a-z]{1,20}(\\.[a-z]{1,20}){1,2}$', maxLength: 60, minLength: 4 },
    'ab.cd',
  ],
  'a type that an enum covers': [{ type: 'string', enum: ['a', 'b'] }, 'a', ['#/type']],
  'constants of every kind': [
    {
      properties: {
        a: { const: null },
        b: { const: false },
        c: { const: 0 },
        d: { const: [1] },
        e: { const: { x: 1 } },
      },
    },
    {},
  ],
  'a tagged union': [
    {
      type: 'object',
      oneOf: [
        { required: ['radius'], properties: { kind: { const: 'circle' }, radius: { minimum: 0 } } },
        { required: ['side'], properties: { kind: { const: 'square' }, side: { type: 'integer' } } },
      ],
    },
    { kind: 'circle', radius: 1 },
    ['#/type'],
  ],
  'a nullable string': [
    { anyOf: [{ type: 'string', maxLength: 3 }, { type: 'null' }] },
    null,
    ['#/anyOf/0/type', '#/anyOf/1/type'],
  ],
  'exactly one of two properties': [
    { properties: { a: { type: 'string' }, b: { type: 'string' } }, oneOf: [{ required: ['a'] }, { required: ['b'] }] },
    { a: 'x' },
    ['#/oneOf/0/required/0', '#/oneOf/1/required/0'],
  ],
  not: [{ type: 'object', not: { required: ['legacy'], properties: { legacy: { const: true } } } }, {}, ['#/type']],
  conditions: [
    conditional(
      { required: ['country'], properties: { country: { const: 'US' } } },
      { required: ['state'], properties: { zip: { pattern: '^\\d{5}$' } } },
      { properties: { state: false } },
    ),
    {},
  ],
  dependencies: [{ dependencies: { card: ['expiry'], gift: { required: ['message'] }, cash: false } }, {}],
  'dependent keywords': [
    {
      $schema: DRAFT_2019,
      dependentRequired: { a: ['b'] },
      dependentSchemas: { c: { properties: { d: { maximum: 1 } } } },
    },
    {},
  ],
  'open names': [
    {
      patternProperties: { '^x-': { type: 'string' }, '^[a-z]+$': { type: 'integer' } },
      additionalProperties: false,
      propertyNames: { maxLength: 12 },
      maxProperties: 5,
    },
    {},
  ],
  'a required name under a least count': [
    { required: ['a'], minProperties: 2 },
    { a: 1, b: 2 },
  ],
  'unique items at a greatest count': [{ uniqueItems: true, maxItems: 3, items: { enum: [1, 2, 3, 4] } }, [1, 2, 3]],
  'an old tuple': [{ items: [{ type: 'string' }, { minimum: 3 }], additionalItems: false }, []],
  'a new tuple': [{ $schema: DRAFT_2020, prefixItems: [{ const: 'id' }], items: { type: 'integer' } }, []],
  contains: [
    { $schema: DRAFT_2020, contains: { const: 'x' }, minContains: 2, maxContains: 3 },
    ['x', 'x'],
    ['#/contains/const'],
  ],
  'inside contains': [{ contains: { type: 'integer', minimum: 10 } }, [10, 11], ['#/contains/type']],
  unevaluated: [
    {
      $schema: DRAFT_2020,
      allOf: [{ properties: { list: { prefixItems: [{ type: 'null' }], unevaluatedItems: false } } }],
      unevaluatedProperties: false,
    },
    {},
  ],
  recursion: [
    { type: 'object', required: ['name'], properties: { name: { minLength: 1 }, children: { items: { $ref: '#' } } } },
    { name: 'top' },
  ],
  'a property that no finite value can have': [
    {
      properties: { loop: { $ref: '#/$defs/loop' } },
      $defs: { loop: { type: 'object', required: ['next'], properties: { next: { $ref: '#/$defs/loop' } } } },
    },
    {},
  ],
};
