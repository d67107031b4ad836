import { createGate } from 'mustfail';
import { afterEach, expect, test, vi } from 'vitest';
import { drawControls } from '../controls/draw.js';
import { assembleGate } from './gate.js';
import { context, drafts, honest, present, spec } from './testing/refund.js';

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

test('it is the controls that failed that must hold, not a luckier draw', async () => {
  let blindSpot;
  const verifier = (draft, facts) => {
    if (!honest(draft, facts)) blindSpot ??= { draft };
    return draft === blindSpot?.draft || honest(draft, facts);
  };
  const gate = createGate({ spec, verifier, guards: ['clause_control'], controlsEvery: { verifications: 100 } });
  for (const reference of ['REF-1111A', 'REF-2222B', 'REF-3333C']) {
    const { refusals } = await gate.verify(`Quote ${reference} to us.`, { ...context, reference });
    expect(refusals).toMatchObject([{ guard: 'clause_control' }]);
  }
});
