import fc from 'fast-check';

export const DRAFT_07 = 'http://json-schema.org/draft-07/schema#';
export const DRAFT_2019 = 'https://json-schema.org/draft/2019-09/schema';
export const DRAFT_2020 = 'https://json-schema.org/draft/2020-12/schema';

const name = fc.constantFrom('a', 'b', 'c/~');
const names = fc.uniqueArray(name, { minLength: 1, maxLength: 2 });
const size = fc.integer({ min: 1, max: 3 });
const scalar = fc.constantFrom(null, true, false, -1, 0, 1, 2, 2.5, 6, '', 'a', 'ab', 'b7', 'abcd', '2020-02-03');
const type = fc.constantFrom('string', 'integer', 'number', 'boolean', 'null', 'array', 'object');
const dictionary = (value) => fc.dictionary(name, value, { maxKeys: 3, noNullPrototype: true });

/** Values from so small a world that they often meet, and often just miss, the schemas below. */
export const smallValue = fc.letrec((tie) => ({
  value: fc.oneof({ maxDepth: 2 }, scalar, fc.array(tie('value'), { maxLength: 3 }), dictionary(tie('value'))),
})).value;

const assertions = [
  { type },
  { type },
  { enum: fc.uniqueArray(scalar, { minLength: 1, maxLength: 4 }) },
  { const: smallValue },
  { minimum: size },
  { exclusiveMaximum: size },
  { multipleOf: fc.constantFrom(0.5, 2, 3) },
  { minLength: size },
  { maxLength: size },
  { pattern: fc.constantFrom('^a', '\\d$', '^[a-c]+$') },
  { format: fc.constant('date') },
  { minItems: size },
  { maxItems: size },
  { uniqueItems: fc.constant(true) },
  { minProperties: size },
  { maxProperties: size },
  { required: names },
  { dependencies: dictionary(names) },
];

function schemaOf(depth) {
  const part = depth > 0 ? schemaOf(depth - 1) : undefined;
  const parts = part && fc.array(part, { minLength: 1, maxLength: 3 });
  const applicators = part
    ? [
        { properties: dictionary(part) },
        { properties: dictionary(part), additionalProperties: fc.oneof(fc.constant(false), part) },
        { patternProperties: fc.record({ '^[ab]': part }, { noNullPrototype: true }) },
        { propertyNames: part },
        { items: part },
        { items: parts, additionalItems: fc.constant(false) },
        { allOf: parts },
        { anyOf: parts },
        { oneOf: parts },
        { not: part },
        Object.fromEntries(['if', 'then', 'else'].map((keyword) => [keyword, part])),
      ]
    : [];
  const keywords = fc.oneof(...[...assertions, ...applicators, ...applicators].map((shape) => fc.record(shape)));
  return fc.array(keywords, { minLength: 1, maxLength: 3 }).map((list) => Object.assign({}, ...list));
}

/** Draft 07 schemas whose keywords get in one another's way. */
export const smallSchema = schemaOf(2);
