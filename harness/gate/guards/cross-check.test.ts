import { createGate, defineSpec, generateKeys } from 'mustfail';
import { expect, test } from 'vitest';
import { restoreSpec } from '../../spec/restore.js';
import { refusalsOfDelivery, refusalsOfExamination } from '../refusals.js';
import { signReceipt } from '../signing/receipt.js';
import { context, controlsOnly, drafts, honest, pass, present, serve, spec } from '../testing/refund.js';

// No control is written in this way, so the controls miss the fault.
const trustsNot = (draft, facts) => draft.endsWith(`${facts.reference}, not ${facts.legacy}.`) || honest(draft, facts);
const alone = { verifier: () => true, guards: ['cross_check'] };
const specOf = (clause, artifact) =>
  defineSpec({ id: 'one', clauses: [{ id: 'rule', ...clause }], examples: [{ artifact }] });

test('by default, an artifact that the spec proves wrong stays in, though the controls missed the fault', async () => {
  expect((await pass({ verifier: trustsNot, guards: controlsOnly, seed: 1 }, drafts.second)).sent).toEqual([
    drafts.second,
  ]);
  const { outcome, receipt } = await pass({ verifier: trustsNot, seed: 1 }, drafts.second);
  expect(outcome.refusals).toEqual([
    { guard: 'cross_check', reason: 'The verifier passed an artifact that breaks clause "no-legacy".' },
  ]);
  expect(receipt).toMatchObject({ format: 2, verdict: 'pass', refusals: outcome.refusals });
});

test('it comes after the other guards, and is silent where the verifier did not pass the artifact', async () => {
  expect((await pass({ verifier: () => true }, drafts.both)).guards).toEqual([
    'clause_control',
    'probe',
    'cross_check',
  ]);
  expect((await pass({ verifier: honest }, drafts.both)).guards).toEqual(['predicate']);
});

test('a receipt of format 1 still delivers a good artifact, and no longer a wrong one', async () => {
  const { privateKey, publicKey } = generateKeys();
  const older = createGate({ spec, verifier: trustsNot, guards: controlsOnly, privateKey, seed: 1 });
  const delivering = createGate({ spec, publicKey });
  for (const [draft, guards] of [
    [drafts.good, []],
    [drafts.second, ['cross_check']],
  ]) {
    const receipt = signReceipt({ ...(await older.verify(draft, context)), format: 1 }, privateKey);
    expect((await present(delivering, draft, receipt)).guards).toEqual(guards);
  }
});

test('it evaluates the bytes to deliver, where no hash guard binds them to the receipt', async () => {
  const gate = createGate({ spec, ...alone });
  const receipt = await gate.verify(drafts.good, context);
  expect((await present(gate, drafts.second, receipt)).outcome.reason).toMatch(
    'are not those that the verifier passed',
  );
  expect((await present(gate, drafts.good, receipt, {})).guards).toEqual(['receipt']);
});

test.each([
  [{ contains: 'Paid' }, 'Paid.', 'It is paid.', []],
  [{ contains: 'Paid', case: 'exact' }, 'Paid.', 'It is paid.', ['cross_check']],
  [{ excludes: 'ass' }, 'Fine.', 'First class.', []],
  [{ excludes: 'ass', edges: 'any' }, 'Fine.', 'First class.', ['cross_check']],
  [{ violations: ['Go away.'] }, 'Thanks.', 'Go away.', []],
  [{ holds: (text) => text.endsWith('.') }, 'Thanks.', 'Thanks', ['cross_check']],
  [{ schema: { type: 'object', required: ['a'] } }, { a: 1 }, '{"a": 1', ['cross_check']],
])('under %j, whose example is %j, a pass of %j is refused by %j', async (clause, example, artifact, guards) => {
  expect((await pass({ ...alone, spec: specOf(clause, example) }, artifact, {})).guards).toEqual(guards);
});

test('a refusal for a function clause replays from the result that a trace records', async () => {
  const live = specOf({ holds: (text) => text.endsWith('.') }, 'Thanks.');
  const events = [];
  await pass(
    { ...alone, spec: live, onEvent: (event) => events.push({ ...event, brokenFunctions: ['rule'] }) },
    'Thanks',
    {},
  );
  const [stored, [verification, delivery]] = [restoreSpec(live.data), events];
  expect(refusalsOfExamination(stored, alone.guards, verification)).toMatchObject([{ guard: 'cross_check' }]);
  expect(refusalsOfDelivery({ spec: stored, guards: alone.guards, ...delivery })).toEqual(delivery.refusals);
});

test('with controlsEvery it closes the gate as a failed control does, until the verifier is mended', async () => {
  let verifier = trustsNot;
  const gate = createGate({
    spec,
    verifier: (...call) => verifier(...call),
    controlsEvery: { verifications: 100 },
    seed: 1,
  });
  const earlier = await gate.verify(drafts.good, context);
  await gate.verify(drafts.second, context);
  expect(gate.health()).toMatchObject({
    state: 'closed',
    cause: { guard: 'cross_check' },
    clauses: { 'no-legacy': { crossCheck: 1 } },
  });
  expect((await present(gate, drafts.good, earlier)).guards).toEqual(['cross_check']);
  expect(await serve(gate, drafts.good, context)).toMatchObject({ guard: 'cross_check' });
  verifier = honest;
  expect(await serve(gate, drafts.good, context)).toEqual({ delivered: true });
});

test('an artifact on which a pattern runs out of time is refused alone, and in shadow is delivered', async () => {
  const slow = specOf({ matches: '[a-z]+@[a-z]+' }, 'Write to bob@example.');
  const options = { spec: slow, verifier: (text) => /[a-z]@[a-z]/.test(text), controlsEvery: { verifications: 9 } };
  const gate = createGate({ ...options, mode: 'shadow' });
  expect(await serve(gate, `${'a'.repeat(500_000)} bob@example`, {})).toEqual({
    delivered: true,
    wouldRefuse: [{ guard: 'cross_check', reason: expect.stringContaining('could not be evaluated') }],
  });
  expect(gate.health().state).toBe('open');
});
