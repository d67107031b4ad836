import { expect, it } from 'vitest';
import { carries } from './carries.js';

const text = '{"verified":false,"text":"Hi"}';

it.each([
  ['{ "text": "Hi", "verified": false }', true],
  [JSON.stringify(text), true],
  [JSON.stringify([{ type: 'text', text }]), true],
  [`{"result":${text}}`, true],
  [`Observation: ${text}\n`, true],
  ['{"verified":false,"text":"[redacted-key]"}', true],
  ['{"verified":true,"text":"[redacted-key]"}', false],
  ['{"verified":true,"text":"Hi"}', false],
  ['{"verified":false}', false],
])('%s shows the result: %s', (shown, expected) => {
  expect(carries(shown, { text, threw: false })).toBe(expected);
});

it("finds a thrown message, but not a result, within a framework's words", () => {
  const shown = '{"error":"The tool failed: No draft."}';
  expect([true, false].map((threw) => carries(shown, { text: 'No draft.', threw }))).toEqual([true, false]);
});
