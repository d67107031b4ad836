import { expect, it } from 'vitest';
import { fitsTool } from './calls.js';

const parameters = {
  $schema: 'https://json-schema.org/draft/2020-12/schema',
  type: 'object',
  properties: { content: { type: 'string' } },
  required: ['content'],
};
const tools = [
  { name: 'count', parameters },
  { name: 'fetch', parameters: { type: 'object' } },
];

it.each([
  ['count', '{"content":"a"}', true],
  ['count', '{"text":"a"}', false],
  ['count', '{"content":1}', false],
  ['count', '{"content":', false],
  ['fetch', '', true],
  ['fetch', '[]', false],
  ['send', '{}', false],
])('%s(%s) fits its tool: %s', (name, given, fits) => {
  expect(fitsTool({ name, arguments: given }, tools)).toBe(fits);
});
