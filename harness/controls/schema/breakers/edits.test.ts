import { expect, test } from 'vitest';
import { createRandom } from '../../../base/random.js';
import { blindEdits } from './types.js';

const editsOf = (value) => [...blindEdits(value, createRandom(1, 'test'))];

test.each([
  ['empties a text', { name: '', sizes: [5] }],
  ['lengthens a text', { name: 'ab'.repeat(1000), sizes: [5] }],
  ['steps a number', { name: 'ab', sizes: [6] }],
  ['repeats an item', { name: 'ab', sizes: [5, 5] }],
  ['drops a property', { sizes: [5] }],
])('a blind edit %s and keeps the rest', (_, edited) => {
  expect(editsOf({ name: 'ab', sizes: [5] })).toContainEqual(edited);
});

test('blind edits stop at a thousand', () => {
  expect(editsOf(Array(200).fill(1))).toHaveLength(1000);
});
