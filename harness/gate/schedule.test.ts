import assert from 'node:assert';
import { setImmediate as tick } from 'node:timers/promises';
import { createGate, defineSpec } from 'mustfail';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { createRandom } from '../base/random.js';
import { drawControls } from '../controls/draw.js';
import { assembleGate } from './gate.js';
import {
  blindToLegacy,
  context,
  controlsOnly,
  definition,
  deliveredOf,
  drafts,
  erring,
  honest,
  present,
  serve,
  spec,
} from './testing/refund.js';

afterEach(() => vi.useRealTimers());

function costly(controlsEvery) {
  const state = { hollow: false, rounds: [] };
  const gate = createGate({
    spec,
    verifier: async (draft, facts) => state.hollow || honest(draft, facts),
    guards: ['clause_control'],
    controlsEvery,
    onEvent: ({ calls }) => calls && state.rounds.push(calls.length > 1),
  });
  return { gate, state, verify: () => gate.verify(drafts.good, context) };
}

test('controls run every n-th verification, and the receipt says when they last ran', async () => {
  vi.useFakeTimers({ toFake: ['Date'] });
  const { state, verify } = costly({ verifications: 3 });
  const receipts = [];
  for (let n = 0; n < 4; n++) {
    receipts.push(await verify());
    vi.advanceTimersByTime(1000);
  }
  expect(state.rounds).toEqual([true, false, false, true]);
  expect(receipts.map(({ controls }) => controls.ranAt)).toEqual([0, 0, 0, 3].map((n) => receipts[n].issuedAt));
  expect(receipts.flatMap(({ refusals }) => refusals)).toEqual([]);
});

test('controls run again once their time is up', async () => {
  vi.useFakeTimers({ toFake: ['performance'] });
  const { state, verify } = costly({ ms: 1000 });
  for (const wait of [5000, 999, 1]) {
    vi.advanceTimersByTime(wait);
    await verify();
  }
  expect(state.rounds).toEqual([true, false, true]);
});

test('a failed control closes the gate, to earlier receipts too, until all hold again', async () => {
  const { gate, state, verify } = costly({ verifications: 2 });
  await verify();
  state.hollow = true;
  const unwitting = await verify();
  for (let n = 0; n < 3; n++) expect((await verify()).refusals).toMatchObject([{ guard: 'clause_control' }]);
  expect(await present(gate, drafts.good, unwitting)).toMatchObject({ guards: ['clause_control'], sent: [] });
  state.hollow = false;
  expect((await present(gate, drafts.good, await verify())).sent).toEqual([drafts.good]);
});

test('a burst of calls pays for one round, and none slips past a hollow verifier', async () => {
  const sound = costly({ verifications: 100 });
  await Promise.all(Array.from({ length: 10 }, sound.verify));
  expect(sound.state.rounds.filter(Boolean)).toHaveLength(1);

  const hollow = costly({ verifications: 100 });
  hollow.state.hollow = true;
  const receipts = await Promise.all(Array.from({ length: 10 }, hollow.verify));
  expect(receipts.map(({ refusals }) => refusals[0]?.guard)).toEqual(Array(10).fill('clause_control'));
  expect(hollow.state.rounds.filter(Boolean)).toHaveLength(1);
});

test("a verification borrows an earlier one's controls, but not its verdict", async () => {
  const { gate, state, verify } = costly({ verifications: 100 });
  expect((await gate.verify(drafts.both, context)).refusals).toMatchObject([{ guard: 'predicate' }]);
  expect((await verify()).refusals).toEqual([]);
  expect(state.rounds).toEqual([true, false]);
});

test('a burst longer than the limit pays for a round each time the limit is reached', async () => {
  const { state, verify } = costly({ verifications: 3 });
  await Promise.all(Array.from({ length: 7 }, verify));
  expect(state.rounds.filter(Boolean)).toHaveLength(3);
});

test('calls that arrive during a round share it, though its time is up', async () => {
  vi.useFakeTimers({ toFake: ['performance'] });
  const { state, verify } = costly({ ms: 1000 });
  const first = verify();
  vi.advanceTimersByTime(1000);
  await Promise.all([first, verify()]);
  expect(state.rounds.filter(Boolean)).toHaveLength(1);
});

test('a round that throws fails its own verification alone, and the next runs the controls', async () => {
  let draws = 0;
  const draw = (...given) => {
    if (draws++ === 0) throw new Error('out of memory');
    return drawControls(...given);
  };
  const options = { spec, verifier: honest, guards: ['clause_control'], controlsEvery: { verifications: 100 } };
  const gate = assembleGate(options, draw);
  expect(await Promise.allSettled([1, 2].map(() => gate.verify(drafts.good, context)))).toMatchObject([
    { reason: { message: 'out of memory' } },
    { value: { refusals: [], controls: { count: 2 } } },
  ]);
});

describe('a closed gate', () => {
  const controlsEvery = { verifications: 100 };

  test('opens again for a judge that always errs on the same 2% of inputs, at little cost', async () => {
    for (const seed of [1, 2, 3, 4, 5, 6]) {
      const verifier = erring(honest, 0.02, 'same inputs', seed);
      const gate = createGate({ spec, verifier, controlsEvery: { verifications: 25 }, seed });
      expect(await deliveredOf(gate, 100)).toBeGreaterThanOrEqual(90);
      expect(verifier.calls).toBeLessThan(500);
    }
  });

  test('is not what one huge artifact leaves behind, if a correct verifier throws on it', async () => {
    const verifier = (draft, facts) => (draft.length > 100_000 ? assert.fail('Too large.') : honest(draft, facts));
    for (const size of [150_000, 99_990]) {
      const gate = createGate({ spec, verifier, controlsEvery, seed: 1 });
      const first = await serve(gate, drafts.good.padEnd(size, ' Thanks.'), context);
      expect([first.guard, await deliveredOf(gate, 5)]).toEqual([size > 100_000 ? 'verifier_error' : undefined, 5]);
    }
  });

  test.each([
    ['is blind to a clause', blindToLegacy],
    [
      'misses the value at the very start',
      (draft, facts) => draft.includes(facts.reference) && !(draft.indexOf(facts.legacy) > 0),
    ],
    ['passes what is empty', (draft, facts) => draft.trim() === '' || honest(draft, facts)],
  ])('stays closed, and backs off, on a verifier that %s', async (_, broken) => {
    for (const over of [spec, defineSpec({ ...definition, vary: [] })]) {
      const verifier = vi.fn(broken);
      const gate = createGate({ spec: over, verifier, guards: controlsOnly, controlsEvery, seed: 1 });
      expect(await deliveredOf(gate, 100)).toBe(0);
      expect(verifier.mock.calls.length).toBeLessThan(250);
    }
  });

  test('stays closed on a fault that shows only on artifacts like the one that showed it', async () => {
    const verifier = (draft, facts) => draft.startsWith('Dear') || honest(draft, facts);
    const gate = createGate({ spec, verifier, guards: ['clause_control'], controlsEvery, seed: 1 });
    await gate.verify(`Dear customer. ${drafts.good}`, context);
    expect(await deliveredOf(gate, 20)).toBe(0);
  });

  test('does not open by luck on a verifier that passes every other known-bad', async () => {
    const random = createRandom(1, 'luck');
    const verifier = (draft, facts) => honest(draft, facts) || random.next() < 0.5;
    const gate = createGate({ spec, verifier, controlsEvery: { verifications: 2 }, seed: 1 });
    expect(await deliveredOf(gate, 100)).toBe(0);
  });

  test('waits longer after each failed attempt, and tries again when time has passed', async () => {
    vi.useFakeTimers({ toFake: ['performance'] });
    const { state, verify } = costly(controlsEvery);
    state.hollow = true;
    for (let n = 0; n < 16; n++) await verify();
    expect(state.rounds.flatMap((ran, at) => (ran ? [at] : []))).toEqual([0, 1, 2, 3, 5, 8, 13]);
    state.hollow = false;
    expect((await verify()).refusals).toHaveLength(1);
    vi.advanceTimersByTime(60_000);
    expect((await verify()).refusals).toEqual([]);
  });

  test('opens again though the verifier throws on a number that it cannot look up', async () => {
    const clauses = [{ id: 'cur', at: '/cur', equals: 'EUR' }];
    const bill = defineSpec({ id: 'bill', clauses, examples: [{ artifact: { order: 4711, cur: 'EUR' } }] });
    let hollow = true;
    const verifier = (artifact) =>
      hollow || (artifact?.order === 4711 ? artifact.cur === 'EUR' : assert.fail('No such order.'));
    const gate = createGate({ spec: bill, verifier, guards: ['clause_control'], controlsEvery, seed: 1 });
    expect((await gate.ready()).state).toBe('closed');
    hollow = false;
    expect((await gate.ready()).state).toBe('open');
  });

  test('costs few calls in an outage, and opens after it', async () => {
    const verifier = vi.fn(() => assert.fail('It is down.'));
    const gate = createGate({ spec, verifier, controlsEvery, seed: 1 });
    expect(await deliveredOf(gate, 2)).toBe(0);
    expect(verifier.mock.calls.length).toBeLessThanOrEqual(8);
    expect(gate.health().cause).toEqual({ guard: 'verifier_error', reason: expect.stringContaining('It is down.') });
    verifier.mockImplementation(honest);
    expect(await deliveredOf(gate, 2)).toBe(2);
  });
});

describe('background rounds', () => {
  /** A gate whose verifier answers on the live draft at once, and on a control only when it is let. */
  function held(controlsEvery) {
    const state = { hollow: false, blocked: false, waiting: [], calls: 0 };
    const verifier = async (draft, facts) => {
      state.calls++;
      if (state.blocked && draft !== drafts.good) await new Promise((resolve) => state.waiting.push(resolve));
      return state.hollow || honest(draft, facts);
    };
    const gate = createGate({ spec, verifier, controlsEvery: { ...controlsEvery, background: true } });
    const release = async () => {
      state.blocked = false;
      for (const resolve of state.waiting.splice(0)) resolve();
      await gate.ready();
    };
    return { gate, state, release, next: () => serve(gate, drafts.good, context) };
  }

  test('make a request wait for the first round, and for no other', async () => {
    const { state, release, next } = held({ verifications: 2 });
    state.blocked = true;
    const first = next();
    expect(await Promise.race([first, tick('waiting')])).toBe('waiting');
    await release();
    expect(await first).toEqual({ delivered: true });
    state.blocked = true;
    for (let n = 0; n < 10; n++) expect(await next()).toEqual({ delivered: true });
    expect(state.waiting).toHaveLength(1);
    await release();
  });

  test('begin only after the request that made them due has been delivered', async () => {
    const { gate, state, next } = held({ verifications: 1 });
    await gate.ready();
    const before = state.calls;
    await next();
    expect(state.calls).toBe(before + 1);
    await tick();
    expect(state.calls).toBeGreaterThan(before + 1);
  });

  test('close the gate when one fails, and open it again without a request waiting', async () => {
    const { gate, state, release, next } = held({ verifications: 1 });
    await gate.ready();
    [state.hollow, state.blocked] = [true, true];
    await next();
    await release();
    [state.hollow, state.blocked] = [false, true];
    expect(await next()).toMatchObject({ delivered: false, guard: 'clause_control' });
    await release();
    expect(await next()).toEqual({ delivered: true });
  });

  test('run on a timer with no traffic, to close and to recover, and stop with the gate', async () => {
    vi.useFakeTimers();
    const { gate, state } = held({ ms: 600_000 });
    await gate.ready();
    state.hollow = true;
    await vi.advanceTimersByTimeAsync(600_010);
    expect(gate.health().state).toBe('closed');
    state.hollow = false;
    await vi.advanceTimersByTimeAsync(2000);
    expect(gate.health().state).toBe('open');
    await gate.close();
    expect(vi.getTimerCount()).toBe(0);
  });

  test('notice a verifier that turns hollow in a loop that never yields to the event loop', async () => {
    const { gate, state } = held({ verifications: 5 });
    await gate.ready();
    state.hollow = true;
    await deliveredOf(gate, 40);
    expect(await deliveredOf(gate, 5)).toBe(0);
  });
});
