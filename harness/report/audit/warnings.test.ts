import { expect, it } from 'vitest';
import { warningLines } from './warnings.js';

/** `verdict` is that of the counterexample, and a warning without one is about the audit itself. */
const some = (count, kind, verdict) =>
  Array.from({ length: count }, () => ({ kind, severity: 'warning', counterexample: verdict && { verdict } }));

function linesOf(notes, shown = { rest: 'ask' }) {
  return warningLines({ notes, warnings: notes.map(({ kind }) => kind) }, shown);
}

it('counts a habit of refusing, and tells any other habit by its first example', () => {
  const notes = [...some(13, 'strict', 'fail'), ...some(5, 'lax', 'pass')];
  expect(linesOf(notes)).toEqual(['warning: lax', '17 more warnings (13 strict, 4 lax): ask.']);
  expect(linesOf(notes, 'all')).toHaveLength(18);
});

it('shows a few warnings as they are', () => {
  expect(linesOf(some(3, 'strict', 'fail'))).toEqual(Array(3).fill('warning: strict'));
});

it('gives the room to passes and crashes before refusals, and always says what went untried', () => {
  const notes = [
    ...some(2, 'strict', 'fail'),
    ...some(3, 'lax', 'pass'),
    ...some(1, 'crash', 'error'),
    ...some(1, 'untried'),
  ];
  expect(linesOf(notes).join(' ').replaceAll('warning: ', '')).toBe(
    'lax lax lax crash untried 2 more warnings (2 strict): ask.',
  );
});
