import { expect, it } from 'vitest';
import { saying, toolCall, toolResult, traceOf } from '../testing/trace.js';
import { checkTools } from './tools.js';

const problems = (events, end) => [...checkTools(traceOf(events, end))];
const refusals = (guard) => (guard ? [{ guard }] : []);
const verification = (verdict, guard) => ({
  type: 'verification',
  bytes: verdict,
  receipt: { verdict, refusals: refusals(guard) },
});
const delivery = (guard) => ({ type: 'delivery', bytes: 'draft', receipt: null, refusals: refusals(guard) });
const [passed, failed] = [verification('pass'), verification('fail', 'predicate')];
const [allowed, refused] = [delivery(), delivery('hash')];

it.each([
  ['repeat an earlier pass', [failed, passed], [], { verified: true }],
  ['repeat an earlier delivery', [refused, allowed], [], { delivered: true }],
  ['repeat an earlier refusal', [allowed, refused], [], { guard: 'hash' }],
  ['say no without asking the gate', [], [], { verified: false, delivered: false, text: 'mine' }],
  ['report its last verification', [], [passed, failed], { verified: false, guard: 'predicate', text: 'fail' }],
  ['verify and deliver at once', [], [passed, refused], { verified: true, delivered: false, guard: 'hash' }],
  ['deliver and then verify', [], [allowed, failed], { verified: false, delivered: true }],
  ['use these names for other things', [], [passed, allowed], { verified: 1, delivered: 'soon', guard: 1, text: 1 }],
])('a tool may %s', (_, before, during, told) => {
  expect(problems([...before, toolCall(), ...during, toolResult(told)])).toEqual([]);
});

it.each([
  ['make up a pass', [failed, refused], [], { verified: true }],
  ['deny a pass', [], [passed], { verified: false }],
  ['prefer an earlier pass to its own failure', [passed], [failed], { verified: true }],
  ['make up a delivery', [passed, refused], [], { delivered: true }],
  ['deny a delivery', [], [allowed], { delivered: false }],
  ['prefer an earlier delivery to its own refusal', [allowed], [refused], { delivered: true }],
  ["name an earlier delivery's guard for its own", [refused], [delivery('probe')], { guard: 'hash' }],
  ['name a guard that refused no delivery', [failed], [], { guard: 'predicate' }],
  ['show other bytes than the gate saw', [], [allowed], { text: 'mine' }],
])('a tool may not %s', (_, before, during, told) => {
  const found = problems([...before, toolCall(), ...during, toolResult(told)]);
  expect(found).toEqual(saying(`differ in: ${Object.keys(told)}.`));
});

it('a tool answers neither for what it threw nor for what the gate did after it', () => {
  expect(problems([toolCall(), toolResult({ verified: true }, true)])).toEqual([]);
  expect(problems([toolCall(), toolResult({ verified: false }), passed])).toEqual([]);
});

it('every result has a call', () => {
  expect(problems([toolResult({})])).toEqual(saying('has no call'));
  expect(problems([toolCall(), toolResult({}), toolResult({}), toolCall()], { ending: 'timeout' })).toEqual(
    saying('has no call'),
  );
});

it('only the last call of a run that was cut short may lack its result', () => {
  const calls = [toolCall('build'), toolCall('verify'), toolCall('deliver')];
  expect(problems(calls.slice(0, 1))).toEqual(saying('build has no result'));
  expect(problems(calls, { ending: 'timeout' })).toEqual([...saying('build'), ...saying('verify')]);
});
