import { expect, test } from 'vitest';
import { defineSpec } from '../index.js';
import { restoreSpec } from '../spec/restore.js';
import { firmViolations } from './firm.js';

const specOf = (rule, artifact) =>
  defineSpec({ id: 'test', clauses: [{ id: 'rule', ...rule }], examples: [{ artifact }] });
const notes = (...texts) => ({ items: texts.map((note) => (note === undefined ? {} : { note })) });
const ban = { at: '/items/*/note', excludes: 'ass' };

test.each([
  [{ contains: 'REF-1' }, 'See REF-1.', 'See REF-2.', true],
  [{ contains: 'REF-1' }, 'See REF-1.', 'See ref-1.', false],
  [{ contains: 'REF-1', case: 'exact' }, 'See REF-1.', 'See ref-1.', true],
  [{ excludes: 'ass' }, 'Hello.', 'You ass.', true],
  [{ excludes: 'ass' }, 'Hello.', 'First class.', false],
  [{ excludes: 'ass', edges: 'any' }, 'Hello.', 'First class.', true],
  [{ matches: '^[a-z]+$' }, 'abc', 'abc1', true],
  [{ matches: '^[a-z]+$' }, 'abc', 'ABC', false],
  [{ equals: 'yes' }, 'yes', 'Yes', false],
  [{ equals: 'yes' }, 'yes', 'no', true],
  [{ chars: { min: 3 } }, 'abc', 'a🎉', false],
  [{ chars: { min: 3 } }, 'abc', 'ab', true],
  [{ near: { value: 5, within: 1 } }, 'It is 5.', 'It is 7.', true],
  [{ holds: (text) => text !== 'bad' }, 'good', 'bad', true],
  [{ violations: ['bad'] }, 'good', 'bad', false],
  [{ schema: { type: 'object' } }, {}, [], true],
  [ban, notes('fine'), notes(undefined, null, 'class'), false],
  [ban, notes('fine'), notes(undefined, 'class', 'an ass'), true],
  [ban, notes('fine'), notes(['ass']), true],
])('under %j, with the example %j, %j is wrong beyond doubt: %s', (rule, good, artifact, firm) => {
  const spec = specOf(rule, good);
  expect(spec.violations(artifact, {})).toHaveLength(1);
  expect(firmViolations(spec, { artifact, context: {} })).toHaveLength(Number(firm));
  expect(firmViolations(spec, { artifact: good, context: {} })).toEqual([]);
});

test('a stored spec gives the same violation, with its span', () => {
  const stored = restoreSpec(JSON.parse(JSON.stringify(specOf(ban, notes('fine')).data)));
  expect(firmViolations(stored, { artifact: notes(undefined, 'an ass'), context: {} })).toEqual([
    { clause: 'rule', span: 'ass' },
  ]);
});
