import { expect, test } from 'vitest';
import { createGate, defineSpec } from '../index.js';
import { isLostToRounding } from '../spec/text/band.js';
import { transplant } from './bases.js';
import { drawControls } from './draw.js';

const specOf = (clauses, artifact, context = {}) =>
  defineSpec({ id: 'test', clauses, examples: [{ artifact, context }] });
const draw = (spec, options) => drawControls(spec, { seed: 1, kinds: ['clause'], depth: 'gate', ...options });
const repaired = (spec, artifact) => draw(spec, { live: { artifact, context: {} } }).controls[0].base;

test.each([
  ["quote the context's values", 'All is well.', (text, { secret }) => !text.includes(secret)],
  ['hold markup', 'All is well.', (text) => !text.includes('<b>')],
  ['grow long', [1, 2], (list) => list?.length < 10],
  ['grow large', { total: 5 }, (it) => !(it?.total > 1000 && it.total < 1e6)],
])('a function that forbids an artifact to %s is broken by trial', (_, artifact, holds) => {
  expect(draw(specOf([{ id: 'rule', holds }], artifact, { secret: 'S-77' })).notIsolated).toEqual([]);
});

test('a given violation that breaks another clause too is a probe, and stays out of a gate', () => {
  const clauses = [
    { id: 'magic', holds: (text) => text !== 'xyzzy', violations: ['xyzzy'] },
    { id: 'greets', contains: 'Hello' },
  ];
  const given = (depth) =>
    draw(specOf(clauses, 'Hello.'), { kinds: ['clause', 'probe'], depth }).controls.filter(
      ({ bytes }) => bytes === 'xyzzy',
    );
  expect([given('audit'), given('gate')]).toMatchObject([[{ kind: 'probe', breaks: ['magic', 'greets'] }], []]);
});

test('a live artifact that lacks a match gets one, and keeps its words', () => {
  const spec = specOf([{ id: 'order', matches: 'ORD-\\d{4}' }], 'About ORD-1234.');
  expect(repaired(spec, 'Ask for Sam.')).toMatch(/^(?=.*Sam)(?=.*ORD-\d{4})/);
});

test.each([
  ['Hi Sam.', 6],
  [`Hi Sam.${' word'.repeat(20)}`, 9],
])('a live artifact of the wrong length is brought one step inside the bound (%#)', (artifact, words) => {
  const spec = specOf([{ id: 'length', words: { min: 5, max: 10 } }], 'One two three four five six seven.');
  expect(repaired(spec, artifact).split(' ')).toHaveLength(words);
});

test('a pattern is matched in any case only if its clause says so', () => {
  const spec = specOf([{ id: 'order', matches: 'ORD-\\d{4}', case: 'any' }], 'About ord-1234, as you asked.');
  const [{ bytes }] = draw(spec).controls;
  expect(bytes).toMatch(/^About .*as you asked\.$/);
  expect(draw(spec, { kinds: ['probe'], depth: 'audit' }).controls.map(({ label }) => label)).toContain('last-dropped');
});

test('text is padded by characters, not by UTF-16 units', () => {
  const spec = specOf([{ id: 'short', chars: { max: 50 } }], '🎉🎉 🎉🎉🎉 🎉');
  const { controls } = draw(spec, { kinds: ['probe'], depth: 'audit' });
  const length = (wanted) => [...controls.find(({ label }) => label === wanted).bytes].length;
  expect(['at-max', 'past-max'].map(length)).toEqual([50, 51]);
});

test.each([
  [63.9, 0.5, 64.4, true],
  [64, 0.5, 64.5, false],
  [63.9, 0.5, 64.3, false],
  [63.9, 0.5, '64.4 of 900', true],
  [63.9, 0.5, '64.4 or 64', false],
  [100, '50%', 150, false],
  [100, '15%', 115, true],
])('floating point loses %d ± %s at %s: %s', (value, within, artifact, lost) => {
  const [{ data }] = specOf([{ id: 'sum', near: { value, within } }], artifact).clauses;
  expect(isLostToRounding(data, artifact, {})).toBe(lost);
});

test('moving an example to another context changes no empty value, null or boolean', () => {
  const artifact = { id: 'A-1', note: '', due: null, paid: true };
  const context = { id: 'B-2', note: 'x', due: 3, paid: false };
  expect(transplant({ artifact, context: artifact }, context).artifact).toEqual({ ...artifact, id: 'B-2' });
});

test('a gate stays open for a verifier that also wants two words apart, at a minimum of words', async () => {
  const spec = specOf([{ id: 'length', words: { min: 2 } }], 'Hello all OK');
  const verifier = (text) => /^Hello all\b/.test(text) && text.trim().split(/\s+/).length >= 2;
  const gate = createGate({ spec, verifier, guards: ['probe'], seed: 1 });
  expect((await gate.verify('Hello all OK', {})).refusals).toEqual([]);
});
