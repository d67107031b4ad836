import { expect, test } from 'vitest';
import { placing } from './place.js';

const [GOOD, WRONG] = ['Order ORD-1 is refunded, in full.', 'Order "ORD-2"\nis refunded, $& in full.'];

test.each([
  ['the whole text', `${GOOD}\n`, `${WRONG}\n`],
  ['a text between tags', `<reply>${GOOD}</reply>`, `<reply>${WRONG}</reply>`],
  ['an argument', { to: 'x', mail: [{ body: GOOD }] }, { to: 'x', mail: [{ body: WRONG }] }],
  [
    'JSON inside a text',
    `Action [1]: send\nInput: {"text": "${GOOD}"}`,
    `Action [1]: send\nInput: ${JSON.stringify({ text: WRONG })}`,
  ],
  ['a text that the program tidies', 'Order **ORD-1** is refunded, in full.', WRONG],
  ['another text', 'PASS', undefined],
  ['a word of the artifact', { order: 'ORD-1' }, undefined],
])('a text artifact in %s', (_, value, placed) => {
  expect(placing(GOOD, WRONG)(value)).toEqual(placed);
});

test('a part that the program frames takes only a change within it', () => {
  const good = `Dear Ann,\n${GOOD}\nBye`;
  expect(placing(good, `Dear Ann,\n${WRONG}\nBye`)(GOOD)).toBe(WRONG);
  expect(placing(good, `Dear Bob,\n${GOOD}\nBye`)(GOOD)).toBeUndefined();
});

test.each([
  [
    'fenced, in another order',
    '```json\n{ "note": "n", "total": 5 }\n```',
    { total: 6, note: 'n' },
    '```json\n{"total":6,"note":"n"}\n```',
  ],
  [
    'with a field more',
    { refund: { total: 5, why: 'x' } },
    { total: 6, note: 'n' },
    { refund: { total: 6, why: 'x' } },
  ],
  ['losing a field', { total: 5, note: 'n' }, { note: 'n' }, { note: 'n' }],
  ['without the field that changes', { total: 5 }, { total: 5, note: 'm' }, undefined],
])('a JSON artifact %s', (_, value, wrong, placed) => {
  expect(placing({ total: 5, note: 'n' }, wrong)(value)).toEqual(placed);
});

test('a model that wrote one field of a JSON artifact gets that field changed', () => {
  expect(placing({ to: 'x', body: GOOD }, { to: 'x', body: WRONG })(GOOD)).toBe(WRONG);
});
