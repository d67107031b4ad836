import { expect, test } from 'vitest';
import { drawControls } from './draw.js';
import { fixedControl } from './fixed.js';
import { shrinkControl } from './shrink.js';
import { draft, invoice, reply } from './testing/specs.js';

const probes = (spec, label) =>
  drawControls(spec, { seed: 1, kinds: ['probe'], depth: 'audit' }).controls.filter(
    (control) => control.label === label,
  );
const long = probes(draft, 'violation-at-end').sort((a, b) => b.bytes.length - a.bytes.length)[0];

test('a long probe shrinks to its base and the violation when the length played no part', async () => {
  const { bytes, base, context } = await shrinkControl(draft, long, async () => true);
  expect(bytes).toBe(`${base} ${context.notesValue}`);
});

test('it keeps the length that the fault needs, in a bounded number of proved calls', async () => {
  const asked = [];
  const shrunk = await shrinkControl(draft, long, async (candidate) => {
    asked.push(draft.violations(candidate.bytes, candidate.context).map(({ clause }) => clause));
    return !candidate.bytes.slice(0, 500).includes(candidate.context.notesValue);
  });
  expect(shrunk.bytes.length).toBeGreaterThan(500);
  expect(shrunk.bytes.length).toBeLessThan(700);
  expect(asked.length).toBeLessThanOrEqual(24);
  expect(new Set(asked.flat())).toEqual(new Set(['no-notes-value']));
});

test('JSON goes back to its base wherever the same clauses stay broken', async () => {
  const control = fixedControl(invoice);
  const noisy = { ...control, bytes: JSON.stringify({ ...JSON.parse(control.bytes), noise: [1, 2] }) };
  const shrunk = await shrinkControl(invoice, noisy, async () => true);
  expect(JSON.parse(shrunk.bytes)).not.toHaveProperty('noise');
  expect(shrunk.breaks).toEqual(control.breaks);
});

test.each(['at-max', 'past-max'])('a probe %s stays at its edge', async (label) => {
  const [control] = probes(reply, label);
  expect(await shrinkControl(reply, control, async () => true)).toBe(control);
});
