import { createGate, defineSpec } from 'mustfail';
import { describe, expect, test } from 'vitest';
import { context, deliveredOf, drafts, erring, honest, serve, spec } from './testing/refund.js';

const tolerate = { falsePass: 0.05, falseFail: 0.05 };

const reply = {
  spec: defineSpec({
    id: 'refund-reply',
    clauses: [
      { id: 'has-reference', contains: '{{reference}}' },
      { id: 'no-legacy-value', excludes: '{{legacy}}' },
      { id: 'names-order', matches: 'ORD-\\d{4}' },
      { id: 'length', words: { min: 8, max: 60 } },
    ],
    examples: [
      {
        artifact: 'We have refunded order ORD-2210 in full. Please quote REF-3318K if you write again.',
        context: { reference: 'REF-3318K', legacy: 'REF-8052M' },
      },
    ],
  }),
  draft: (n) => [
    `Order ORD-${1000 + n} was refunded in full today. Quote REF-${n}A when you call.`,
    { reference: `REF-${n}A`, legacy: `OLD-${n}Z` },
  ],
};

const schema = {
  type: 'object',
  required: ['id', 'qty'],
  properties: { id: { type: 'string' }, qty: { type: 'integer', minimum: 1 }, note: { maxLength: 20 } },
};
const order = {
  spec: defineSpec({
    id: 'order',
    clauses: [{ id: 'shape', schema }],
    examples: [{ artifact: { id: 'A-17', qty: 1 } }],
  }),
  draft: (n) => [{ id: `B-${n}`, qty: n + 1 }, {}],
};

// Neither spec has `vary`, which is the harder case: it leaves few different controls for a clause.
describe.each(Object.entries({ reply, order }))('on the spec of a %s', (_, { spec, draft }) => {
  const judge = (how, seed, blindTo) =>
    erring((...call) => spec.violations(...call).every(({ clause }) => clause === blindTo), 0.02, how, seed);

  describe.each(['random', 'same inputs'])('a judge that errs on 2 calls in 100 (%s)', (how) => {
    test.each([
      [undefined, 20],
      [{ verifications: 20 }, 100],
    ])('has 95 of 100 good drafts delivered, with controlsEvery %j', async (controlsEvery, each) => {
      let delivered = 0;
      for (let seed = 0; seed < 10; seed++) {
        const gate = createGate({ spec, verifier: judge(how, seed), tolerate, controlsEvery, seed });
        for (let n = 0; n < each; n++) delivered += Number((await serve(gate, ...draft(n))).delivered);
      }
      expect(delivered / (10 * each)).toBeGreaterThanOrEqual(0.95);
    });

    test('is refused for a blind clause on its first verification at 99 gates of 100', async () => {
      const guards = ['hash', 'clause_control', 'positive_control'];
      let blamed = 0;
      for (let seed = 0; seed < 200; seed++) {
        const verifier = judge(how, seed, spec.clauses[seed % spec.clauses.length].id);
        const { refusals = [] } = await serve(createGate({ spec, verifier, tolerate, guards, seed }), ...draft(seed));
        blamed += Number(refusals.some(({ guard }) => guard === 'clause_control'));
      }
      expect(blamed).toBeGreaterThanOrEqual(198);
    });
  });
});

test.each(['random', 'same inputs'])(
  'a judge that errs on 2 calls in 100 (%s) is refused without a tolerance, and not with one',
  async (how) => {
    const delivered = (options) =>
      deliveredOf(createGate({ spec, verifier: erring(honest, 0.02, how, 1), seed: 1, ...options }), 40);
    expect(await delivered({})).toBeLessThan(36);
    expect(await delivered({ tolerate })).toBeGreaterThanOrEqual(38);
  },
);

test('counts across verifications close the gate on a rate that each verification alone excuses', async () => {
  // Its slips are too far apart for the follow-ups to meet one, but they fall on one drawn control in three.
  let bad = 0;
  const verifier = (draft, facts) => honest(draft, facts) || ++bad % 14 === 0;
  const gate = createGate({ spec, verifier, guards: ['clause_control'], tolerate, seed: 1 });
  expect(await deliveredOf(gate, 10)).toBe(10);
  for (let n = 10; n < 100 && gate.health().state === 'open'; n++) await deliveredOf(gate, 1, n);
  expect(gate.health().cause?.reason).toMatch('more often than is tolerated');
});

test('an input on which a judge always errs is one mistake, however often it is drawn', async () => {
  const verifier = (draft, facts) => (draft === '' && facts.reference === context.reference) || honest(draft, facts);
  const gate = createGate({ spec, verifier, tolerate, seed: 1 });
  for (let n = 0; n < 20; n++) expect(await serve(gate, drafts.good, context)).toEqual({ delivered: true });
  expect(gate.health().total.falsePass).toBeGreaterThanOrEqual(20);
});
