import { describe, expect, test } from 'vitest';
import { brokenKeywords } from '../../spec/schema/evaluate.js';
import { keywordPointers } from '../../spec/schema/keywords.js';
import { bundleOf, draw, expectProved, isolatedBy } from './testing/draw.js';
import { anOrder, cases, conditional, order } from './testing/schemas.js';

describe.each(Object.entries(cases))('%s', (_, [schema, good, resisting = []]) => {
  const bundle = bundleOf(schema);
  const expected = keywordPointers(bundle).filter((pointer) => !resisting.includes(pointer));

  test('every control is proved, and breaks its own keyword alone', () => {
    const candidates = draw(bundle, [good]);
    expectProved(schema, candidates);
    for (const { value, pointer, expect: verdict } of candidates) {
      expect([...brokenKeywords(bundle, value)]).toEqual(verdict === 'fail' ? [pointer] : []);
    }
  });

  test('every keyword that can be is isolated, at each depth and whatever the seed', () => {
    for (const options of [{ seed: 2 }, { seed: 'x', probes: false }, { seed: 3, depth: 'gate' }]) {
      expect(isolatedBy(draw(bundle, [good], options))).toEqual(expect.arrayContaining(expected));
    }
  });
});

describe('an audit', () => {
  const candidates = draw(bundleOf(order), [anOrder]);
  const find = (pointer, label) =>
    candidates.find((it) => it.pointer === `#/properties/${pointer}` && it.label === label);

  test('takes the nearest value past each bound', () => {
    expect(find('discount/maximum', 'past-max').value.discount).toBe(0.500001);
    expect(find('discount/exclusiveMinimum', 'past-min').value.discount).toBe(0);
    expect(find('lines/items/properties/count/minimum', 'past-min').value.lines).toEqual([{ count: 0 }]);
    expect(find('note/maxLength', 'past-max').value.note).toHaveLength(201);
  });

  test('takes the value at each bound, with its neighbour as a control too', () => {
    const atMax = find('note/maxLength', 'at-max');
    expect([atMax.value.note.length, atMax.neighbour.note.length, atMax.leeway]).toEqual([200, 199, 'synthesised']);
    expect(find('note/maxLength', 'inside-bound').value).toEqual(atMax.neighbour);
    expect(find('discount/exclusiveMinimum', 'at-min').value.discount).toBe(0.000001);
  });

  test('breaks a definition at each place that refers to it', () => {
    const noZip = candidates.filter(({ pointer }) => pointer === '#/definitions/address/required/0');
    const places = noZip.map(({ value }) => ['billing', 'shipping'].filter((name) => value[name] && !value[name].zip));
    expect(places).toEqual([['billing'], ['shipping']]);
  });

  test('spreads many optional properties over several small documents', () => {
    const properties = Object.fromEntries(Array.from({ length: 70 }, (_, index) => [`p${index}`, { const: index }]));
    const wide = draw(bundleOf({ properties }), [{}], { probes: false });
    expect(new Set(isolatedBy(wide)).size).toBe(70);
    expect(Math.max(...wide.map(({ value }) => Object.keys(value).length))).toBe(32);
  });

  test('puts one bad item first, in the middle and last in a long list', () => {
    const places = ['first-item', 'middle-item', 'last-item'].map((label) => {
      const { value, base } = candidates.find((it) => it.label === label);
      return [value.lines.length, value.lines.findIndex((line, index) => line !== base.lines[index])];
    });
    expect(places).toEqual([
      [40, 0],
      [40, 19],
      [40, 39],
    ]);
  });

  test('catches a pattern that has lost either anchor, or that reads only the start', () => {
    const ids = candidates.filter(({ pointer }) => pointer === '#/properties/id/pattern').map(({ value }) => value.id);
    expect([/^ORD-\d{4}/, /ORD-\d{4}$/].map((loose) => ids.some((id) => loose.test(id)))).toEqual([true, true]);
    expect(find('note/pattern', 'violation-at-end').value.note).toMatch(/^[a-z ]{199}[^a-z ]$/);
  });

  test('offers every made-up base of a known-bad as a known-good', () => {
    const goods = [anOrder, ...candidates.filter(({ kind }) => kind === 'known-good').map(({ value }) => value)];
    expect(goods.length).toBeGreaterThan(1);
    for (const { base } of candidates.filter((it) => it.expect === 'fail')) expect(goods).toContainEqual(base);
  });

  test('draws the same for one seed and fresh values for another, and leaves the examples as they were', () => {
    const good = structuredClone(anOrder);
    expect(draw(bundleOf(order), [good])).toEqual(candidates);
    expect(draw(bundleOf(order), [good], { seed: 2 })).not.toEqual(candidates);
    expect(good).toEqual(anOrder);
  });
});

test('a gate gets one known-bad a keyword, made from the live artifact where that reaches it', () => {
  const bundle = bundleOf(order);
  const live = { id: 'ORD-9999', lines: [{ count: 7 }] };
  const bad = draw(bundle, [live, anOrder], { depth: 'gate', probes: false }).filter((it) => it.expect === 'fail');
  expect(bad.map(({ pointer }) => pointer).sort()).toEqual(keywordPointers(bundle));
  expect(bad.find(({ pointer }) => pointer === '#/required/1').value).toEqual({ id: 'ORD-9999' });
});

test('a value on which Ajv and decimal arithmetic differ is never a control', () => {
  const schema = { properties: { price: { multipleOf: 0.01, minimum: 0.07, maximum: 19.99 } } };
  const candidates = draw(bundleOf(schema), [{}]);
  expect(isolatedBy(candidates)).toHaveLength(3);
  expectProved(schema, candidates);
});

test('a pattern that backtracks without end is still isolated', () => {
  expect(isolatedBy(draw(bundleOf({ pattern: '^(a+)+$' }), ['a'.repeat(60)], { probes: false }))).toEqual([
    '#/pattern',
  ]);
});

describe('a known-bad', () => {
  const badFor = (schema, good, pointer) =>
    draw(bundleOf(schema), [good]).filter((it) => it.expect === 'fail' && it.pointer === pointer);

  test('goes further past a limit if no value lies just past it', () => {
    const [{ label, value }] = badFor({ maxLength: 4, pattern: '^(ab)*$' }, 'ab', '#/maxLength');
    expect([label, value]).toEqual(['too-long', expect.stringMatching(/^(ab){3,}$/)]);
  });

  test('of int32 is a whole number that does not fit', () => {
    expect(badFor({ type: 'integer', format: 'int32' }, 1, '#/format')).toMatchObject([{ value: 2 ** 32 }]);
  });

  test('of a pattern is an edit of a made-up text, where no example has one', () => {
    const labels = badFor({ pattern: '^\\d+$', minLength: 30 }, null, '#/pattern').map(({ label }) => label);
    expect(labels).toEqual(expect.arrayContaining(['added-after', 'added-before']));
  });

  test('is made from a document that has its property, where two properties exclude each other', () => {
    const schema = { properties: { a: { minimum: 1 }, b: { minimum: 1 } }, maxProperties: 1 };
    for (const name of ['a', 'b']) {
      expect(Object.keys(badFor(schema, {}, `#/properties/${name}/minimum`)[0].base)).toEqual([name]);
    }
  });

  test('is made from a document that takes its branch of a condition', () => {
    const [card, digits] = [{ required: ['card'] }, { properties: { pin: { minimum: 1000 } } }];
    const [{ base }] = badFor(conditional(card, digits, {}), { pin: 1234 }, '#/then/properties/pin/minimum');
    expect(base).toHaveProperty('card');
  });

  test('is a shorter list if its items are large', () => {
    const probes = badFor({ items: { type: 'string' } }, ['x'.repeat(20_000)], '#/items/type');
    expect(probes.find(({ label }) => label === 'last-item').value).toHaveLength(4);
  });

  test('is found where only the else branch admits a value', () => {
    const n = { type: 'integer', ...conditional({ minimum: -50 }, false, { multipleOf: 7 }) };
    const [{ base }] = badFor({ properties: { n } }, {}, '#/properties/n/else/multipleOf');
    expect(base.n).toBeLessThan(-50);
  });
});

test('limits too large to reach are given up', () => {
  const schema = { properties: { a: { maxLength: 1e9 }, b: { maxItems: 1e9 }, c: { pattern: '^x{999999999}$' } } };
  expect(isolatedBy(draw(bundleOf(schema), [{}]))).toEqual(['#/properties/c/pattern']);
});
