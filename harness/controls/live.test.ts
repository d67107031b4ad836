import { describe, expect, it } from 'vitest';
import { createGate, defineSpec } from '../index.js';
import { drawControls } from './draw.js';
import { ALL_KINDS } from './testing/specs.js';

const line = { type: 'object', required: ['qty', 'cur'], properties: { qty: { type: 'integer', minimum: 1 } } };
const schema = { type: 'object', required: ['items'], properties: { items: { type: 'array', items: line } } };
const listOf = (length, change = () => ({})) => ({
  items: Array.from({ length }, (_, index) => ({ qty: 2, cur: 'EUR', ...change(index) })),
});
const context = { cur: 'EUR' };
const specOf = (...clauses) => defineSpec({ id: 'order', clauses, examples: [{ artifact: listOf(2), context }] });
const bySchema = specOf({ id: 'shape', schema });
const byCurrency = specOf({ id: 'cur', at: '/items/*/cur', equals: '{{cur}}' });
const draw = (spec, artifact, seed = 1) =>
  drawControls(spec, { seed, kinds: ALL_KINDS, depth: 'gate', live: { artifact, context } });

describe('a long list under a schema', () => {
  const reading = (chosen) => (order) =>
    bySchema.violations(Array.isArray(order?.items) ? { items: chosen(order.items) } : order, {}).length === 0;
  const refusalsOf = async (verifier, order, seed) => {
    const gate = createGate({ spec: bySchema, verifier, guards: ['clause_control', 'probe'], seed });
    return (await gate.verify(order, context)).refusals.map(({ guard }) => guard);
  };
  const bad = listOf(150, (index) => (index === 139 ? { qty: -5 } : {}));

  it.each([
    ['good', listOf(150)],
    ['bad', bad],
  ])('that is %s exposes a verifier that reads 100 items, or only the last', async (_, order) => {
    for (const seed of [1, 2]) {
      expect(
        await refusalsOf(
          reading((items) => items.slice(0, 100)),
          order,
          seed,
        ),
      ).toContain('clause_control');
      expect(
        await refusalsOf(
          reading((items) => items.slice(-1)),
          order,
          seed,
        ),
      ).toContain('probe');
    }
  });

  it('is mended in the wrong item alone, and a sound verifier is not blamed', async () => {
    const { items } = JSON.parse(draw(bySchema, bad).controls.find(({ kind }) => kind === 'clause').base);
    expect(items.toSpliced(139, 1)).toEqual(listOf(149).items);
    expect(items[139].qty).toBeGreaterThan(0);
    expect(
      await refusalsOf(
        reading((all) => all),
        bad,
        1,
      ),
    ).toEqual(['predicate']);
  });
});

describe('the budget', () => {
  const patterned = (matches) =>
    defineSpec({ id: 'note', clauses: [{ id: 'p', matches }], examples: [{ artifact: 'All is well.' }] });
  const blob = `All is ${'a3f9'.repeat(2500)}`;

  it('is enough to repair 2,000 wrong items', () => {
    const { controls, fromExamples } = draw(
      byCurrency,
      listOf(2000, () => ({ cur: 'USD' })),
    );
    expect(fromExamples).toBeUndefined();
    expect(JSON.parse(controls.find(({ label }) => label === 'last-item').base)).toEqual(listOf(2000));
  });

  it.each([
    ['a very long list', byCurrency, listOf(20_000, () => ({ cur: 'USD' }))],
    ['a very long text', patterned('well'), 'All is well. '.repeat(300_000)],
    ['a long run under a pattern that scans it again and again', patterned('^(?!.*\\w+@)'), blob],
  ])('is spent on %s, and the controls are then those of the examples', (_, spec, artifact) => {
    const plain = drawControls(spec, { seed: 1, kinds: ALL_KINDS, depth: 'gate' });
    const { controls, fromExamples } = draw(spec, artifact);
    expect(fromExamples).toBe('over-budget');
    expect(controls.map(({ bytes }) => bytes.slice(0, 5000))).toEqual(plain.controls.map(({ bytes }) => bytes));
  });

  it('is not spent on that run by a pattern that scans it once', () => {
    expect(draw(patterned('^(?=.*is)(?!.*@)'), blob).fromExamples).toBeUndefined();
  });
});

it('says so when neither the artifact nor an example can be made good under its context', () => {
  const spec = defineSpec({
    id: 'sum',
    clauses: [{ id: 'right', holds: (text, { a }) => Number(text) === a * a }],
    examples: [{ artifact: '9', context: { a: 3 } }],
  });
  const live = { artifact: '15', context: { a: 4 } };
  expect(drawControls(spec, { seed: 1, kinds: ALL_KINDS, depth: 'gate', live }).fromExamples).toBe('not-repaired');
});
