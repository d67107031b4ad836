import { expect, test } from 'vitest';
import { digestText } from '../base/digest.js';
import { assess } from './assess.js';

const outcome = (verdict, control) => ({ verdict, control: { bytes: 'a', context: {}, ...control } });

test.each([
  ['fail', undefined, ['wrong', 'held', 'held', 'error']],
  ['pass', undefined, ['held', 'wrong', 'wrong', 'error']],
  ['fail', 'open', ['warning', 'held', 'held', 'error']],
  ['pass', 'open', ['held', 'warning', 'warning', 'error']],
  ['pass', 'synthesised', ['held', 'warning', 'warning', 'error']],
  ['fail', 'malformed', ['wrong', 'held', 'held', 'warning']],
])('a control that should %s, with leeway %s', (expected, leeway, assessments) => {
  const verdicts = ['pass', 'fail', 'review', 'error'];
  expect(assess(verdicts.map((verdict) => outcome(verdict, { expect: expected, leeway })))).toEqual(assessments);
});

test.each([
  ['passed', ['pass'], {}, 'wrong'],
  ['failed too', ['fail'], {}, 'warning'],
  ['passed only now and then', ['pass', 'fail'], {}, 'warning'],
  ['passed under another context', ['pass'], { id: 2 }, 'warning'],
])('a rejection at a bound whose neighbour %s', (_, verdicts, context, assessment) => {
  const atBound = outcome('fail', { expect: 'pass', leeway: 'synthesised', neighbour: digestText('inside') });
  const inside = verdicts.map((verdict) => outcome(verdict, { expect: 'pass', bytes: 'inside', context }));
  expect(assess([atBound, ...inside])[0]).toBe(assessment);
});

test('a neighbour counts only where it was meant to pass', () => {
  const atBound = outcome('fail', { expect: 'pass', leeway: 'synthesised', neighbour: digestText('inside') });
  expect(assess([atBound, outcome('pass', { expect: 'fail', bytes: 'inside' })])[0]).toBe('warning');
});
