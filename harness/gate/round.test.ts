import assert from 'node:assert';
import { setImmediate as tick } from 'node:timers/promises';
import { createGate, defineSpec, specVerifier } from 'mustfail';
import { describe, expect, test, vi } from 'vitest';
import { drawControls } from '../controls/draw.js';
import { assembleGate } from './gate.js';
import { blindToLegacy, context, controlsOnly, drafts, honest, pass, request, serve, spec } from './testing/refund.js';

test('a guard that gets no control from the artifact takes its controls from the examples, and no other does', async () => {
  const fromExamples = [];
  const draw = (spec, options) => {
    if (!options.live) fromExamples.push(...options.kinds);
    const kinds = options.kinds.filter((kind) => !options.live || kind !== 'probe');
    return drawControls(spec, { ...options, kinds });
  };
  const receipt = await assembleGate({ spec, verifier: honest, seed: 1 }, draw).verify(drafts.good, context);
  expect(fromExamples).toEqual(['probe']);
  expect(receipt.refusals).toEqual([]);
});

const range = (count) => Array.from({ length: count }, (_, at) => at);

describe('a known-bad counts as caught only if its base passes', () => {
  const polite = (verifier) => (draft, facts) => !draft.includes('damn') && verifier(draft, facts);

  test.each([{ verifications: 100 }, { verifications: 100, background: true }, undefined])(
    'a first artifact that breaks a rule of the verifier hides no blind clause (%j)',
    async (controlsEvery) => {
      for (const seed of range(10)) {
        const gate = createGate({ spec, verifier: polite(blindToLegacy), guards: controlsOnly, controlsEvery, seed });
        const { good, leaky, facts } = request(seed);
        expect((await serve(gate, `Oh damn. ${good}`, facts)).delivered).toBe(false);
        expect((await serve(gate, leaky, facts)).reason).toMatch(/answered pass on a known-bad .* "no-legacy"/);
      }
    },
  );

  test('nor does it close the gate on a sound verifier, whose round then comes from the examples', async () => {
    const gate = createGate({ spec, verifier: polite(honest), controlsEvery: { verifications: 100 } });
    expect((await serve(gate, `Oh damn. ${drafts.good}`, context)).refusals).toMatchObject([{ guard: 'predicate' }]);
    expect(gate.health()).toMatchObject({ state: 'open', lastRound: { from: 'examples', held: true } });
  });

  test('a blind verifier that rejects the repaired artifact meets controls from the examples', async () => {
    // It lacks the clause on the reference, and has a rule of its own that the repair of this draft breaks.
    const verifier = (draft, facts) => !draft.includes(facts.legacy) && !(draft.includes('Paid') && draft !== 'Paid.');
    for (const seed of range(5)) {
      const { guards } = await pass({ verifier, guards: ['clause_control'], seed }, 'Paid.');
      expect(guards).toContain('clause_control');
    }
  });

  test('a round in which every base is rejected has shown nothing, counts nothing and says so', async () => {
    const gate = createGate({ spec, verifier: () => false, guards: ['clause_control'], controlsEvery: { ms: 1000 } });
    expect(await gate.ready()).toMatchObject({
      state: 'closed',
      cause: {
        guard: 'clause_control',
        reason: expect.stringContaining('also the good artifact that it was made from'),
      },
      total: { knownBad: 0 },
    });
  });

  test('a good artifact is its own base, however its JSON is laid out, and costs no further call', async () => {
    const clauses = [{ id: 'total', at: '/total', equals: '{{due}}' }];
    const json = defineSpec({ id: 'bill', clauses, examples: [{ artifact: { total: 1 }, context: { due: 1 } }] });
    const options = { spec: json, verifier: specVerifier(json), guards: ['clause_control'] };
    expect((await pass(options, '{ "total": 5.0 }', { due: 5 })).receipt.controls.count).toBe(1);
  });

  test.each([
    ['rejects', () => false],
    ['crashes on', () => assert.fail('No such product.')],
  ])('a keyword is listed, and nobody is accused, if the verifier %s its made-up base', async (_, onUnknown) => {
    const schema = { type: 'object', required: ['id'], properties: { sku: { type: 'string' } } };
    const order = defineSpec({ id: 'order', clauses: [{ id: 'shape', schema }], examples: [{ artifact: { id: 1 } }] });
    const verifier = (artifact) => order.violations(artifact, {}).length === 0 && (!('sku' in artifact) || onUnknown());
    const { guards, receipt } = await pass({ spec: order, verifier, seed: 1 }, { id: 2 }, {});
    expect([guards, receipt.controls.notIsolated]).toEqual([[], ['#/properties/sku/type']]);
  });
});

describe('concurrency', () => {
  test('keeps that many calls under way, and asks what a gate without it asks', async () => {
    let [running, most] = [0, 0];
    const verifier = async (draft, facts) => {
      most = Math.max(most, ++running);
      await tick();
      running--;
      return honest(draft, facts);
    };
    const calls = [];
    for (const concurrency of [1, 4]) {
      await pass({ verifier, concurrency, seed: 3, onEvent: (event) => event.calls && calls.push(event.calls) });
    }
    expect([most, calls[1]]).toEqual([4, calls[0]]);
  });
});

test('a verifier that hangs costs a time-out for one control and one for the artifact, not one for each', async () => {
  const verifier = vi.fn(() => new Promise(() => {}));
  expect((await pass({ verifier, timeoutMs: 5, seed: 1 })).guards).toEqual(['verifier_error']);
  expect(verifier.mock.calls.length).toBeLessThanOrEqual(2);
});
