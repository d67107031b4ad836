import { expect, test } from 'vitest';
import { defineSpec } from '../spec/define.js';
import { fixedControl } from './fixed.js';

const specOf = (clauses, artifact) => defineSpec({ id: 'test', clauses, examples: [{ artifact, context: {} }] });

test("breaks a schema's keywords together, the inner ones too", () => {
  const line = { properties: { count: { minimum: 1 }, sku: { pattern: '^[A-Z]+$' } } };
  const schema = { required: ['id'], properties: { line } };
  const spec = specOf([{ id: 'shape', schema }], { id: 1, line: { count: 2, sku: 'AB' } });
  expect(fixedControl(spec).breaks).toEqual(spec.clauses.map(({ id }) => id));
});

test.each([
  ['text', 'Hello.', '', (text) => text !== ''],
  ['JSON', { a: 1 }, 'null', (value) => value !== null],
])('is the emptiest %s where nothing else breaks the spec', (_, artifact, bytes, holds) => {
  expect(fixedControl(specOf([{ id: 'there', holds }], artifact)).bytes).toBe(bytes);
});

test('is the first declared violation where code can evaluate nothing', () => {
  expect(fixedControl(specOf([{ id: 'polite', violations: ['Go away.', 'No.'] }], 'Gladly.')).bytes).toBe('Go away.');
});
