import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratch } from '../../../test/cli.js';
import { brokenKeywords } from './evaluate.js';
import { keywordPointers } from './keywords.js';
import { loadSchema } from './load.js';
import { secondOpinion } from './second-opinion.js';

function load(root, files = {}, name = 'schema.json') {
  const text = (content) =>
    typeof content === 'string' || Buffer.isBuffer(content) ? content : JSON.stringify(content);
  const entries = Object.entries({ [name]: root, ...files }).map(([file, content]) => [file, text(content)]);
  return loadSchema(join(scratch(Object.fromEntries(entries)), name));
}

test('follows references through folders and back, and the bundle needs the files no more', () => {
  const root = {
    $id: 'https://example.com/schema.json',
    properties: { a: { $ref: 'parts/a%20b.json' } },
    maxProperties: 1,
  };
  const loaded = load(root, {
    'parts/a b.json': { properties: { n: { $ref: '../shared.yaml#small' }, again: { $ref: '../schema.json' } } },
    'shared.yaml': 'definitions:\n  n: { $id: "#small", maximum: 3 }\n',
  });
  const bundle = JSON.parse(JSON.stringify(loaded));
  expect(keywordPointers(bundle)).toEqual(['#/maxProperties', 'shared.yaml#/definitions/n/maximum']);
  expect([...brokenKeywords(bundle, { a: { again: { a: { n: 4 } } } })]).toEqual([
    'shared.yaml#/definitions/n/maximum',
  ]);
  expect([3, 4].map((n) => secondOpinion(bundle)({ a: { n } }))).toEqual([true, false]);
});

test("takes an address beside the schema's own $id for the file beside it", () => {
  const root = { $id: 'https://example.com/v1/schema.json', $ref: 'https://example.com/v1/other.json' };
  expect(keywordPointers(load(root, { 'other.json': { type: 'null' } }))).toEqual(['other.json#/type']);
});

test.each(['http://json-schema.org/draft-07/schema#', 'https://json-schema.org/draft/2020-12/schema'])(
  'knows the meta-schema %s without fetching it',
  (address) => {
    const bundle = load({ $schema: address, $ref: address });
    expect([{ minimum: 1 }, { not: { minimum: 'x' } }].map((value) => brokenKeywords(bundle, value).size)).toEqual([
      0, 1,
    ]);
  },
);

test.each([
  ['a byte-order mark and CRLF', '\ufeff{\r\n"type": "null"\r\n}\r\n', 'schema.json'],
  ['UTF-16', Buffer.from('\ufeff{"type": "null"}', 'utf16le'), 'schema.json'],
  ['YAML', 'type: "null"\n', 'schema.yml'],
])('reads %s', (_, content, name) => {
  expect(load(content, {}, name)).toEqual({ root: { type: 'null' }, files: {} });
});

test('reads past an annotation of the wrong type', () => {
  expect(keywordPointers(load({ title: 7, properties: { a: { examples: '3.12', minLength: 1 } } }))).toEqual([
    '#/properties/a/minLength',
  ]);
});

const chain = (length, link) => ({
  $ref: '#/$defs/0',
  $defs: { ...Array.from({ length }, (_, index) => link({ $ref: `#/$defs/${index + 1}` })), [length]: {} },
});

test.each([
  [
    'another draft',
    { $schema: 'http://json-schema.org/draft-04/schema#' },
    /#\/\$schema is .*draft-04.*only drafts 07/,
  ],
  ['a misspelt type', { properties: { a: { type: 'text' } } }, /#\/properties\/a\/type must be .*string/],
  ['a bound of draft 04', { minimum: 1, exclusiveMinimum: true }, /#\/exclusiveMinimum must be number/],
  ['a bad schema named like an annotation', { title: 7, properties: { title: 7 } }, /#\/properties\/title must be/],
  ['a list', [], /# must be an object/],
  [
    'a bad schema under an unknown keyword',
    { $ref: '#/parts/a', parts: { a: { required: true } } },
    /#\/parts\/a\/required must be array/,
  ],
  ['a bad pattern', { items: { pattern: '(' } }, /#\/items\/pattern: Invalid regular expression/],
  ['a remote reference', { items: { $ref: 'https://example.com/a.json' } }, /#\/items\/\$ref .*only local files/],
  ['an absolute path', { $ref: '/a.json' }, /only local files/],
  ['a missing file', { $ref: 'gone.json' }, /"gone.json", but there is no such file/],
  ['a missing definition', { $ref: '#/$defs/gone' }, /no schema at that place/],
  ['a loop', { anyOf: [{ $ref: '#' }] }, /refers back to itself/],
  ['a long chain', chain(500, (next) => next), /chain of more than 100/],
  ['references that multiply', chain(30, (next) => ({ allOf: [next, next] })), /more than 20000 subschemas/],
  ['deep nesting', `${'{"not":'.repeat(5000)}{}${'}'.repeat(5000)}`, /limit of 100 levels/],
  ['a large file', ' '.repeat(9 * 1024 * 1024), /larger than the limit/],
  ['a trailing comma', '{\n"type": "null",\n}', /schema.json:3: This is not valid JSON/],
])('refuses %s, naming the file', (_, root, message) => {
  expect(() => load(root)).toThrow(expect.objectContaining({ code: 'input', message: expect.stringMatching(message) }));
  expect(() => load(root)).toThrow('schema.json');
});

test('names the other file where the fault is in it', () => {
  expect(() => load({ $ref: 'b.json' }, { 'b.json': { minLength: -1 } })).toThrow('b.json#/minLength must be >= 0');
  expect(() => load({ $ref: 'b.yaml' }, { 'b.yaml': 'type: [' })).toThrow(/b.yaml cannot be read as YAML: .*line 1/);
});

test('refuses more than 200 files', () => {
  const files = Array.from({ length: 201 }, (_, index) => [`${index}.json`, { items: { $ref: `${index + 1}.json` } }]);
  expect(() => load({ $ref: '0.json' }, Object.fromEntries(files))).toThrow('limit of 200 files');
});
