import { describe, expect, it } from 'vitest';
import { createGate } from '../../../harness/gate/gate.js';
import { context, drafts, honest, spec } from '../../../harness/gate/testing/refund.js';
import { saying, traceOf } from '../testing/trace.js';
import { checkDeliveries } from './deliveries.js';
import { checkVerifications } from './verifications.js';

const guards = ['clause_control'];
const rules = { cell: { guards }, spec, functions: [] };
const events = [];
const gate = createGate({ spec, verifier: honest, guards, seed: 1, onEvent: (event) => events.push(event) });
const receipt = await gate.verify(drafts.good, context);
await gate.deliver(drafts.good, context, receipt, (bytes) => events.push({ type: 'sent', bytes }));
const [verification, delivery, sent] = events;
for (const call of verification.calls) call.evaluated = ['no-legacy'];

describe('a verification', () => {
  const controlOf = ({ calls }) => calls.find(({ control }) => control?.clause === 'no-legacy').control;
  const onArtifact = ({ calls }) => calls.find(({ control }) => control === null);

  it.each([
    ['as it was', () => {}, undefined],
    ['in another context', (event) => (event.context = { ...context, n: 1 }), 'The context of the verification'],
    ['of another spec', ({ receipt }) => (receipt.digests.spec = '0'), 'for another spec'],
    ['with the artifact asked twice', (event) => event.calls.push(onArtifact(event)), 'has 2 verifier calls'],
    ['with a clause that the spec lacks', ({ calls }) => calls[0].evaluated.push('tone'), 'Clause "tone"'],
    ['with controls miscounted', ({ receipt }) => receipt.controls.count++, 'The receipt counts'],
    ['with a control of a guard that is off', (event) => (controlOf(event).kind = 'fixed'), 'negative_control is off'],
    [
      "with one clause's control passed off as another's",
      (event) => {
        controlOf(event).clause = 'has-reference';
        event.receipt.controls.notIsolated = ['no-legacy'];
      },
      'does not break that clause alone',
    ],
    [
      'with a known-bad control that breaks nothing',
      (event) => Object.assign(controlOf(event), { bytes: drafts.good, context, breaks: [] }),
      'that breaks none',
    ],
  ])('is checked: %s', (_, change, message) => {
    const event = structuredClone(verification);
    change(event);
    expect([...checkVerifications(traceOf([event]), rules)]).toEqual(saying(message));
  });
});

describe('a delivery', () => {
  const unverified = { ...delivery, receipt: null, refusals: [{ guard: 'receipt' }] };
  const other = { ...verification, receipt: { ...receipt, issuedAt: '' } };

  it.each([
    ['on the first of two receipts', [verification, other, delivery, sent], undefined],
    ['refused for want of a receipt', [unverified], undefined],
    ['on a receipt that the task brought', [{ ...delivery, foreign: true }, sent], undefined],
    ['on a receipt issued later', [delivery, sent, verification], 'not one that a verification'],
    ['allowed, and the last event', [verification, delivery], 'no bytes were sent'],
    ['sent unasked', [sent], 'did not let out'],
    ['sent though refused', [unverified, sent], 'did not let out'],
    ['sent twice', [verification, delivery, sent, sent], 'did not let out'],
  ])('is checked: %s', (_, events, message) => {
    expect([...checkDeliveries(traceOf(events), rules)]).toEqual(saying(message));
  });
});
