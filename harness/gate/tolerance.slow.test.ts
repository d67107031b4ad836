import { createGate, defineSpec } from 'mustfail';
import { describe, expect, test } from 'vitest';
import { erring, serve } from './testing/refund.js';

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
describe.each(Object.entries({ reply, order }))('with 5%% tolerated, on the spec of a %s', (_, { spec, draft }) => {
  const judge = (how, seed, blindTo) =>
    erring((...call) => spec.violations(...call).every(({ clause }) => clause === blindTo), 0.02, how, seed);

  describe.each(['random', 'same inputs'])('a judge that errs on 2%% (%s)', (how) => {
    test.each([
      [undefined, 20],
      [{ verifications: 20 }, 100],
    ])('has 95%% of good drafts delivered, with controlsEvery %j', async (controlsEvery, each) => {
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
