import assert from 'node:assert';
import { getEventListeners } from 'node:events';
import { setImmediate as tick } from 'node:timers/promises';
import { createGate, generateKeys } from 'mustfail';
import { describe, expect, test } from 'vitest';
import { blindToLegacy, context, drafts, honest, pass, present, serve, spec } from './testing/refund.js';

/** A gate whose verifier answers only once it is let, and the signals of the calls that wait. */
function stuck(options) {
  const signals = [];
  let release;
  const released = new Promise((resolve) => (release = resolve));
  const verifier = async (draft, facts, { signal }) => {
    signals.push(signal);
    await released;
    return honest(draft, facts);
  };
  return { gate: createGate({ spec, verifier, ...options }), signals, release };
}

describe('a signal', () => {
  test('rejects the verification with its reason, aborts the calls under way, and counts against nobody', async () => {
    const events = [];
    const { gate, signals, release } = stuck({ concurrency: 12, onEvent: (event) => events.push(event) });
    const controller = new AbortController();
    const pending = gate.verify(drafts.good, context, { signal: controller.signal });
    await tick();
    controller.abort(new Error('The client left.'));
    await expect(pending).rejects.toThrow('The client left.');
    release();
    await tick();
    expect(signals.map(({ aborted }) => aborted)).toEqual(Array(12).fill(true));
    expect([events, gate.health()]).toMatchObject([[], { state: 'starting', verifications: 0, total: { errors: 0 } }]);
  });

  test('that has already aborted costs no call, and one that never does is left without listeners', async () => {
    const { gate, signals, release } = stuck();
    await expect(gate.verify(drafts.good, context, { signal: AbortSignal.abort() })).rejects.toThrow('aborted');
    expect(signals).toEqual([]);
    release();
    const { signal } = new AbortController();
    await gate.verify(drafts.good, context, { signal });
    expect(getEventListeners(signal, 'abort')).toEqual([]);
  });

  test.each([0, 1])('of verification %d of three does not end the round that the others share', async (which) => {
    const { gate, signals, release } = stuck({ controlsEvery: { verifications: 100 } });
    const controllers = [1, 2, 3].map(() => new AbortController());
    const pending = controllers.map(({ signal }) => gate.verify(drafts.good, context, { signal }));
    controllers[which].abort();
    await expect(pending[which]).rejects.toThrow('aborted');
    release();
    const { refusals, controls } = await pending[2];
    expect([refusals, signals.length]).toEqual([[], controls.count + 3 - which]);
  });

  test('ends the wait for a verifier that never finishes loading', async () => {
    const verifier = Object.assign(() => true, { ready: () => new Promise(() => {}) });
    const pending = createGate({ spec, verifier }).verify(drafts.good, context, { signal: AbortSignal.timeout(1) });
    await expect(pending).rejects.toMatchObject({ name: 'TimeoutError' });
  });

  test.each([
    [new AbortController().signal, 'as { signal }'],
    [{ signal: new AbortController() }, 'must be an AbortSignal'],
    [{ singal: undefined }, 'Did you mean "signal"?'],
  ])('that is given wrongly is an error (%#)', async (options, message) => {
    await expect(stuck().gate.verify(drafts.good, context, options)).rejects.toThrow(message);
  });
});

describe('close', () => {
  test.each([undefined, { verifications: 9 }, { ms: 1, background: true }])(
    'during a round rejects all that wait and makes no more calls (%j)',
    async (controlsEvery) => {
      const { gate, signals, release } = stuck({ controlsEvery });
      const waiting = Promise.allSettled([gate.ready(), gate.verify(drafts.good, context), gate.ready()]);
      await tick();
      await Promise.all([gate.close(), gate.close()]);
      expect((await waiting).map(({ reason }) => reason?.code)).toEqual(Array(3).fill('interrupted'));
      release();
      await tick();
      expect(signals.map(({ aborted }) => aborted)).toEqual(controlsEvery ? [true] : [true, true]);
      expect(gate.health()).toMatchObject({ state: 'stopped', cause: null });
    },
  );

  test('lets nothing out afterwards, but lets a send that has begun finish', async () => {
    const gate = createGate({ spec, verifier: honest });
    const receipt = await gate.verify(drafts.good, context);
    expect(await gate.deliver(drafts.good, context, receipt, () => gate.close())).toEqual({ delivered: true });
    await expect(gate.deliver(drafts.good, context, receipt, assert.fail)).rejects.toThrow('shut down');
    await expect(gate.verify(drafts.good, context)).rejects.toThrow('shut down');
  });
});

describe('ready', () => {
  test('runs one round however often it is called, and the first request then costs one call', async () => {
    const { gate, signals, release } = stuck({ controlsEvery: { verifications: 100 } });
    release();
    const [{ state, lastRound }] = await Promise.all([gate.ready(), gate.ready()]);
    await gate.ready();
    expect(await serve(gate, drafts.good, context)).toEqual({ delivered: true });
    expect([state, lastRound.from, signals.length]).toEqual(['open', 'examples', lastRound.calls + 1]);
  });

  test('gives the cause if the round fails, and tries again when it is next called', async () => {
    let verifier = () => true;
    const gate = createGate({ spec, verifier: (...call) => verifier(...call) });
    expect(await gate.ready()).toMatchObject({ state: 'closed', cause: { guard: 'clause_control' } });
    verifier = honest;
    expect(await gate.ready()).toMatchObject({ state: 'open', cause: null });
  });

  test('has nothing to run on a gate that only delivers', async () => {
    const gate = createGate({ spec, publicKey: generateKeys().publicKey });
    expect(await gate.ready()).toMatchObject({ state: 'open', lastRound: null, clauses: {} });
  });
});

describe('health', () => {
  test('is plain JSON with counts for each clause, and a copy', async () => {
    const gate = createGate({ spec, verifier: blindToLegacy, guards: ['clause_control', 'cross_check'] });
    await serve(gate, drafts.good, context);
    await serve(gate, drafts.second, context);
    gate.health().clauses['no-legacy'].falsePass = 0;
    const health = gate.health();
    expect(JSON.parse(JSON.stringify(health))).toStrictEqual(health);
    expect(health).toMatchObject({
      ...{ state: 'closed', mode: 'enforce', verifications: 2, delivered: 0, refused: 2 },
      cause: { guard: 'clause_control' },
      lastRound: { calls: 3, from: 'artifact', held: false },
      // The second draft is wrong and its repair was not asked about, so that round's catch does not count.
      clauses: {
        'has-reference': { knownBad: 1, falsePass: 0 },
        'no-legacy': { knownBad: 2, falsePass: 2, crossCheck: 1 },
      },
    });
  });

  test('tells an outage from one odd artifact, and quotes neither artifact nor context', async () => {
    const quoting = (draft) => assert.fail(`Cannot read ${draft}`);
    const down = createGate({ spec, verifier: quoting });
    const odd = createGate({
      spec,
      verifier: (draft, facts) => (draft.includes('paid') ? quoting(draft) : honest(draft, facts)),
    });
    for (const gate of [down, odd]) expect((await serve(gate, drafts.good, context)).guard).toBe('verifier_error');
    expect([down.health().state, odd.health().state]).toEqual(['closed', 'open']);
    expect(JSON.stringify(down.health())).not.toMatch(/REF-|paid/);
  });
});

describe('in shadow mode', () => {
  const mode = 'shadow';
  const named = (refusals) => refusals.map(({ guard }) => guard);

  test.each([
    ['a sound verifier passes', honest, drafts.good, undefined, []],
    ['a hollow verifier passes', () => true, drafts.both, undefined, ['clause_control', 'probe', 'cross_check']],
    [
      'only a control crashes',
      (draft) => draft === drafts.good || assert.fail(),
      drafts.good,
      undefined,
      ['verifier_error'],
    ],
    ['the verifier fails it', () => false, drafts.good, 'predicate', ['positive_control', 'predicate']],
    ['the verifier crashes', () => assert.fail(), drafts.good, 'verifier_error', ['verifier_error']],
  ])('delivery follows the verdict when %s', async (_, verifier, draft, guard, would) => {
    const events = [];
    const { outcome, sent } = await pass({ verifier, mode, seed: 1, onEvent: (event) => events.push(event) }, draft);
    expect([sent, outcome.guard, named(outcome.wouldRefuse)]).toEqual([guard ? [] : [draft], guard, would]);
    expect(events[1]).toMatchObject({ refusals: outcome.refusals ?? [], wouldRefuse: outcome.wouldRefuse });
    expect((await pass({ verifier, seed: 1 }, draft)).guards).toEqual(would);
  });

  test('no receipt is no verdict, and its receipts get nothing past a gate that enforces', async () => {
    const gate = createGate({ spec, verifier: () => true, mode });
    expect((await present(gate, drafts.good, undefined)).guards).toEqual(['receipt']);
    const enforcing = createGate({ spec, verifier: honest });
    expect((await present(enforcing, drafts.good, await gate.verify(drafts.good, context))).sent).toEqual([]);
  });

  test('a context that lacks a fact is reported, not thrown, and health counts what would have been refused', async () => {
    const gate = createGate({ spec, verifier: () => true, mode });
    expect(await serve(gate, drafts.good, {})).toEqual({
      delivered: true,
      wouldRefuse: [{ guard: 'receipt', reason: expect.stringContaining('the context has no "legacy"') }],
    });
    expect(gate.health()).toMatchObject({ mode, delivered: 1, wouldRefuse: 1 });
  });
});
