import { expect, test } from 'vitest';
import { audit, createGate, defineSpec } from '../index.js';

const specOf = (within, total, vary = []) =>
  defineSpec({
    id: 'total',
    clauses: [{ id: 'total', at: '/total', near: { value: '{{total}}', within } }],
    vary,
    examples: [{ artifact: { total }, context: { total } }],
  });
const checking = (holds) => (artifact, context) =>
  typeof artifact.total === 'number' && holds(artifact.total, context.total);

test('a gate stays open where floating point misses the bound of the live value', async () => {
  const gate = createGate({ spec: specOf(0.5, 120), verifier: checking((x, y) => Math.abs(x - y) <= 0.5) });
  const live = { total: 63.9 };
  expect((await gate.verify(live, live)).refusals).toEqual([]);
});

test.each([
  ['a difference', (x, y) => Math.abs(x - y) <= 0.02 * y],
  ['a share', (x, y) => Math.abs(x - y) / y <= 0.02],
  ['two factors', (x, y) => x >= y * 0.98 && x <= y * 1.02],
])('an audit does not accuse a verifier that compares floats by %s', async (_, holds) => {
  for (let seed = 1; seed <= 10; seed++) {
    const report = await audit({ spec: specOf('2%', 149.5, ['total']), verifier: checking(holds), seed });
    expect(report.result).toBe('pass');
  }
});

test('an audit draws other values until a bound shows < for <=', async () => {
  const verifier = checking((x, y) => Math.round(Math.abs(x - y) * 1e6) < Math.round(y * 2e4));
  for (let seed = 1; seed <= 10; seed++) {
    const report = await audit({ spec: specOf('2%', 149.5, ['total']), verifier, seed });
    expect(report.clauses[0].status).toBe('partial');
  }
});
