import { expect, it } from 'vitest';
import { carries, equalButForKeys } from './check.js';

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

it.each([
  ['a [redacted-key] b [redacted-key] c', 'a 1 b 2 c', true],
  ['a [redacted-key] b [redacted-key] c', 'x 1 b 2 c', false],
  ['a [redacted-key] b [redacted-key] c', 'a 1 x 2 c', false],
  ['a [redacted-key] b [redacted-key] c', 'a 1 b 2 x', false],
  ['[redacted-key]ab[redacted-key]b', 'ab', false],
  ['[redacted-key]ab[redacted-key]c', 'abc', true],
  ['a', 'ab', false],
])('all but the keys must be the same, and in order: %s, %s', (wire, text, expected) => {
  expect(equalButForKeys(wire, text)).toBe(expected);
});

it.each(['Result: Done.', '{"result":" Done."}'])('%s shows a result that was trimmed', (shown) => {
  expect([true, false].map((threw) => carries(shown, { text: 'Done.\n', threw }))).toEqual([true, true]);
});

it('looks four wrappings deep and no further', () => {
  const wrapped = (depth) => `${'[null,'.repeat(depth)}${text}${']'.repeat(depth)}`;
  expect([4, 5].map((depth) => carries(wrapped(depth), { text, threw: false }))).toEqual([true, false]);
});
