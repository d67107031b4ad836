import { expect, test } from 'vitest';
import { defineSpec } from '../spec/define.js';
import { drawControls } from './draw.js';
import { fixedControl } from './fixed.js';
import { ALL_KINDS } from './testing/specs.js';

const person = {
  type: 'object',
  required: ['name'],
  properties: { name: { type: 'string', minLength: 2 }, age: { type: 'integer', minimum: 18 } },
};
const spec = defineSpec({
  id: 'booking',
  version: 1,
  clauses: [
    { id: 'guest', at: '/guest', schema: person },
    { id: 'room', at: '/room', equals: '{{room}}' },
  ],
  examples: [{ artifact: { guest: { name: 'Ana', age: 40 }, room: 12 }, context: { room: 12 } }],
});

test.each(['gate', 'audit'])('each keyword of a schema aimed at one part is isolated at depth %s', (depth) => {
  const { controls, notIsolated } = drawControls(spec, { seed: 1, kinds: ALL_KINDS, depth });
  expect(notIsolated).toEqual([]);
  const atMin = controls.find(({ label, clause }) => label === 'at-min' && clause === '#/properties/age/minimum');
  expect(JSON.parse(atMin.bytes)).toEqual({ guest: { name: 'Ana', age: 18 }, room: 12 });
  expect(atMin.neighbour).toBeDefined();
});

test('keywords are broken in the live artifact where it reaches them, and in an example where it does not', () => {
  const live = { artifact: { guest: { name: 'Bo' }, room: 7 }, context: { room: 7 } };
  const { controls, notIsolated } = drawControls(spec, { seed: 1, kinds: ['clause'], depth: 'gate', live });
  expect(notIsolated).toEqual([]);
  expect(controls.find(({ clause }) => clause === '#/properties/name/minLength').context).toEqual({ room: 7 });
});

test('the fixed control breaks keywords and other clauses together', () => {
  expect(fixedControl(spec).breaks).toContain('room');
  expect(fixedControl(spec).breaks.length).toBeGreaterThan(2);
});
