import { setImmediate as tick } from 'node:timers/promises';
import { createGate, defineSpec, specVerifier } from 'mustfail';
import { describe, expect, test } from 'vitest';
import { refusalsOfDelivery, refusalsOfExamination } from './refusals.js';
import { context, definition, drafts, honest, pass, present, spec } from './testing/refund.js';

const gate = createGate({ spec, verifier: honest });
const receipt = await gate.verify(drafts.good, context);

describe('delivery', () => {
  test('swapped bytes go out only with the hash guard off', async () => {
    expect(await present(gate, drafts.both, receipt)).toMatchObject({ guards: ['hash'], sent: [] });
    const unbound = createGate({ spec, verifier: honest, guards: [] });
    expect((await present(unbound, drafts.both, receipt)).sent).toEqual([drafts.both]);
  });

  test.each([
    ['missing', undefined],
    ['true', true],
    ['a bare verdict', { verdict: 'pass' }],
    ['not awaited', Promise.resolve(receipt)],
    ['without its refusals', { ...receipt, refusals: undefined }],
    ['of a newer format', { ...receipt, format: 3 }],
    ['listing an unknown guard', { ...receipt, guards: [...receipt.guards, 'luck'] }],
  ])('a receipt that is %s is no receipt', async (_, presented) => {
    expect(await present(gate, drafts.good, presented)).toMatchObject({ guards: ['receipt'], sent: [] });
  });

  test('a refusal is not a delivery, and names the first of the guards that refused', async () => {
    const { outcome } = await present(gate, drafts.both, { ...receipt, verdict: 'fail' });
    expect(outcome).toEqual({ delivered: false, ...outcome.refusals[0], refusals: expect.any(Array) });
    expect(outcome.refusals.map(({ guard }) => guard)).toEqual(['hash', 'predicate']);
  });

  test.each([null, undefined])('a receipt of %s means that the artifact has not been verified', async (presented) => {
    expect((await present(gate, drafts.good, presented)).outcome.reason).toMatch('has not been verified');
  });

  test('a receipt for another context, another spec or fewer guards is refused', async () => {
    const reasonFor = async (presented, facts) => (await present(gate, drafts.good, presented, facts)).outcome.reason;
    const newer = await pass({ spec: defineSpec({ ...definition, version: 3 }), verifier: honest });
    const lax = await pass({ verifier: honest, guards: ['clause_control'] });
    expect(await reasonFor(receipt, { ...context, legacy: 'REF-0000A' })).toMatch('another context');
    expect(await reasonFor(newer.receipt)).toMatch('another spec');
    expect(await reasonFor(lax.receipt)).toMatch('without positive_control, probe');
    expect(await reasonFor(receipt, { legacy: context.legacy, reference: context.reference })).toBeUndefined();
  });

  test.each([
    ['fail', 'predicate'],
    ['review', 'predicate'],
    ['error', 'verifier_error'],
  ])('a verdict of %s is refused though the list of refusals is empty', async (verdict, guard) => {
    expect((await present(gate, drafts.good, { ...receipt, verdict })).guards).toEqual([guard]);
  });

  test('a malformed receipt is refused with what is wrong with it', async () => {
    expect((await present(gate, drafts.good, { ...receipt, format: 3 })).outcome.reason).toMatch('Upgrade mustfail');
  });

  test('a send that is no function is an error, even where the gate would refuse', async () => {
    await expect(gate.deliver(drafts.good, context, null)).rejects.toThrow('and a send function');
  });

  test('a send that throws rejects, and the receipt can be used again', async () => {
    const failing = () => Promise.reject(new Error('mail is down'));
    await expect(gate.deliver(drafts.good, context, receipt, failing)).rejects.toThrow('mail is down');
    expect((await present(gate, drafts.good, receipt)).outcome).toEqual({ delivered: true });
  });

  test('nothing is sent if the decision cannot be logged', async () => {
    const sent = [];
    const logged = createGate({ spec, verifier: honest, onEvent: () => Promise.reject(new Error('disk full')) });
    await expect(logged.deliver(drafts.good, context, receipt, (bytes) => sent.push(bytes))).rejects.toThrow(
      'disk full',
    );
    expect(sent).toEqual([]);
  });
});

describe('verification', () => {
  const eventsOf = async (options, times = 1) => {
    const events = [];
    const observed = createGate({ spec, verifier: honest, onEvent: (event) => events.push(event), ...options });
    for (let n = 0; n < times; n++) await present(observed, drafts.second, await observed.verify(drafts.both, context));
    return events;
  };
  const callsOf = async (options, times) =>
    (await eventsOf(options, times)).flatMap(({ calls }) => (calls ? [calls] : []));

  test('a seed repeats the n-th verification, and the artifact has no fixed place', async () => {
    const calls = await callsOf({ seed: 5 }, 6);
    expect(await callsOf({ seed: 5 }, 6)).toEqual(calls);
    expect(new Set(calls.map((each) => each.findIndex(({ control }) => !control))).size).toBeGreaterThan(2);
  });

  test('the artifact and each control are asked about once, and the receipt counts the controls', async () => {
    for (const seed of [1, 2, 3]) {
      const [{ calls, receipt }] = await eventsOf({ seed, guards: ['clause_control'] });
      const subjects = calls.map(({ control }) => control?.clause ?? 'artifact');
      expect(subjects.toSorted()).toEqual(['artifact', 'has-reference', 'no-legacy']);
      expect(receipt.controls).toMatchObject({ count: 2, ranAt: expect.any(String) });
    }
    const [{ receipt }] = await eventsOf({ guards: [] });
    expect(receipt.controls).toMatchObject({ count: 0, ranAt: null, notIsolated: [] });
  });

  test("with no seed each verification is new, and the receipt's seed repeats it", async () => {
    const [first, , second] = await eventsOf({}, 2);
    expect(first.calls).not.toEqual(second.calls);
    expect(await callsOf({ seed: second.receipt.controls.seed })).toEqual([second.calls]);
  });

  test('its events are enough to replay every guard', async () => {
    const [verification, delivery] = JSON.parse(JSON.stringify(await eventsOf({ verifier: () => true })));
    const { guards, refusals } = verification.receipt;
    expect(refusalsOfExamination(spec, guards, verification)).toEqual(refusals);
    expect(refusalsOfDelivery({ spec, guards, ...delivery })).toEqual(delivery.refusals);
    expect(delivery.refusals.map(({ guard }) => guard)).toEqual(['hash', 'clause_control', 'probe', 'cross_check']);
  });

  test('calls come one after another, each with copies of its own', async () => {
    let [running, most] = [0, 0];
    const vandal = async (draft, facts) => {
      most = Math.max(most, ++running);
      await tick();
      running--;
      const verdict = honest(draft, facts);
      facts.reference = 'gone';
      return verdict;
    };
    expect((await pass({ verifier: vandal })).sent).toEqual([drafts.good]);
    expect(most).toBe(1);
  });

  test('concurrent verifications do not mix', async () => {
    const shared = createGate({ spec, verifier: async (draft, facts) => honest(await tick(draft), facts) });
    const batch = Array.from({ length: 12 }, (_, n) => (n % 3 ? drafts.good : drafts.both));
    const results = await Promise.all(
      batch.map(async (draft) => present(shared, draft, await shared.verify(draft, context))),
    );
    expect(results.map(({ guards }) => guards)).toEqual(batch.map((_, n) => (n % 3 ? [] : ['predicate'])));
  });

  test('JSON is bound as it was on entry, and a string is taken as its bytes', async () => {
    const clauses = [{ id: 'total', at: '/total', equals: '{{due}}' }];
    const json = defineSpec({ id: 'bill', clauses, examples: [{ artifact: { total: 1 }, context: { due: 1 } }] });
    const bills = createGate({ spec: json, verifier: specVerifier(json) });
    const [bill, facts] = [{ total: 5, id: 'a' }, { due: 5 }];
    const pending = bills.verify(bill, facts);
    [bill.total, facts.due] = [500, 7];
    expect((await present(bills, bill, await pending, { due: 5 })).guards).toEqual(['hash']);
    expect((await present(bills, { total: 5, id: 'a' }, await pending, { due: 5 })).sent).toEqual([
      '{"id":"a","total":5}',
    ]);
    const spaced = '{ "total": 5.0 }';
    expect((await present(bills, spaced, await bills.verify(spaced, { due: 5 }), { due: 5 })).sent).toEqual([spaced]);
  });

  test.each([
    [undefined, context, 'artifact must be plain JSON: it is undefined'],
    [{ text: 'a' }, context, 'not a string'],
    [drafts.good, { ...context, seen: new Set(['a']) }, '"seen" is of type Set'],
    [drafts.good, { ...context, score: Number.NaN }, '"score" is NaN'],
    [Buffer.from(drafts.good), context, 'it is a Buffer'],
    [drafts.good, new Map(), 'it is of type Map'],
    [drafts.good, ['a'], 'must be an object'],
    [drafts.good, { reference: context.reference }, 'no "legacy"'],
  ])('what a receipt cannot bind is an error (%#)', async (artifact, facts, message) => {
    await expect(createGate({ spec, verifier: honest, guards: [] }).verify(artifact, facts)).rejects.toThrow(message);
  });

  test('a receipt that was not awaited is refused as such', async () => {
    const gate = createGate({ spec, verifier: honest, guards: [] });
    const outcome = await gate.deliver(drafts.good, context, gate.verify(drafts.good, context), expect.unreachable);
    expect(outcome).toMatchObject({ guard: 'receipt', reason: expect.stringContaining('Await') });
  });
});

describe('a spec that code cannot read', () => {
  const specOf = (clause) => defineSpec({ id: 'tone', clauses: [clause], examples: [{ artifact: 'Thank you.' }] });

  test("is guarded by the user's own bad artifacts, and cannot vouch for itself", async () => {
    const tone = specOf({ id: 'polite', violations: ['Go away.'] });
    const refusing = async (verifier) => (await pass({ spec: tone, verifier }, 'Thank you kindly.', {})).guards;
    expect(await refusing((text) => !text.includes('Go away'))).toEqual([]);
    expect(await refusing(() => true)).toEqual(['clause_control']);
    expect(await refusing(specVerifier(tone))).toContain('predicate');
  });

  test('closes the gate if no control can be drawn', async () => {
    const { outcome, receipt } = await pass({ spec: specOf({ id: 'any', holds: () => true }), verifier: () => true });
    expect(outcome).toMatchObject({
      guard: 'clause_control',
      reason: expect.stringContaining('No per-clause control'),
    });
    expect(receipt.controls.notIsolated).toEqual(['any']);
  });
});

test.each([
  [{ guards: ['clause_contrl'] }, 'Did you mean "clause_control"?'],
  [{ guards: 'hash' }, 'must be a list'],
  [{ publickey: 'x' }, 'Did you mean "publicKey"?'],
  [{ publicKey: '' }, 'not an Ed25519 public key'],
  [{ publicKey: undefined }, 'publicKey is undefined'],
  [{ guards: ['signature'] }, 'needs a privateKey or a publicKey'],
  [{ signOff: { keys: [] } }, 'signOff needs'],
  [{ verifier: undefined }, 'give a verifier'],
  [{ verifier: 'check.ts' }, 'must be a function'],
  [{ spec: definition }, 'defineSpec'],
  [{ spec: undefined }, 'defineSpec'],
  [{ timeoutMs: 2 ** 31 }, 'timeoutMs'],
  [{ controlsEvery: {} }, 'controlsEvery'],
  [{ controlsEvery: { background: true } }, 'needs verifications, ms or both'],
  [{ controlsEvery: { ms: 5, background: 'yes' } }, 'true or false'],
  [{ tolerate: 0.05 }, 'must be { falsePass, falseFail }'],
  [{ tolerate: { falsePass: 5 } }, 'For 5%, give 0.05'],
  [{ tolerate: { falseFail: Number.NaN } }, 'must be a share'],
  [{ tolerate: { falsepass: 0.05 } }, 'Did you mean "falsePass"?'],
  [{ controlsEvery: null }, 'such as { verifications, ms }'],
  [{ seed: null }, 'seed must be'],
  [{ onEvent: 'log' }, 'onEvent must be'],
  [{ concurrency: 0 }, 'concurrency must be a whole number'],
  [{ mode: 'shadwo' }, 'Did you mean "shadow"?'],
  [{ controlsEvery: { verifications: 5, ms: 0 } }, 'controlsEvery'],
  [{ controlsEvery: { verifications: 0 } }, 'controlsEvery'],
])('a slip in the options is an error (%#)', (options, message) => {
  expect(() => createGate({ spec, verifier: honest, ...options })).toThrow(message);
});

test.each([1, 2 ** 31 - 1])('a time-out may be as short or as long as a timer allows: %d ms', async (timeoutMs) => {
  expect((await pass({ verifier: honest, guards: [], timeoutMs })).sent).toEqual([drafts.good]);
});

test.each([
  [{ type: 'object' }, {}],
  [{ type: 'object', properties: { a: { type: 'integer', minimum: 1 } } }, {}],
  [{ type: 'object', properties: { a: { type: 'string' } }, additionalProperties: false }, {}],
])('a sound verifier of %j is not refused for want of a control', async (schema, artifact) => {
  const example = schema.additionalProperties === false ? { a: 'x' } : { a: 3 };
  const loose = defineSpec({ id: 'loose', clauses: [{ id: 'shape', schema }], examples: [{ artifact: example }] });
  expect((await pass({ spec: loose, verifier: specVerifier(loose) }, artifact, {})).guards).toEqual([]);
});
