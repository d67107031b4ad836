import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { json } from '../../../recorder/testing/endpoint.js';
import { scratch } from '../../../test/cli.js';
import { checkStored } from '../../base/stored.js';
import { checkReceipt, createGate, deliberate, deliberationSpec, generateKeys } from '../../index.js';
import { cutOff, serveRoles } from './testing/roles.js';

const CAVEATS = '\nThe cache is only the likely cause.\nA lasting gain is not shown.';
const deliberated = async (said, more) => deliberate({ ...(await serveRoles(said)).options, ...more });

describe('deliberate', () => {
  it('answers, with every call on the context and a control for every clause', async () => {
    const { options, asked } = await serveRoles();
    const { privateKey, publicKey } = generateKeys();
    const prices = { small: { input: 1e5, output: 2e5 }, large: { input: 1e6, output: 2e6 } };
    const result = await deliberate({ ...options, models: { critic: 'large' }, prices, privateKey });

    expect(result).toMatchObject({ outcome: 'answer', answer: `Latency fell [1].${CAVEATS}`, reason: null, cost: 26 });
    expect(result.context.calls.map(({ role, model, stop, tokens }) => [role, model, stop, tokens.input])).toEqual([
      ['producer', 'small', 'end', 10],
      ['challenger', 'small', 'end', 10],
      ['critic', 'large', 'end', 10],
      ['synthesizer', 'small', 'end', 10],
    ]);
    const shown = (text) => asked.map(({ messages }) => messages[0].content.includes(text));
    expect(shown('by a third')).toEqual([false, false, true, true]);
    expect(shown('prove little')).toEqual([false, false, false, true]);
    expect(result.receipt).toMatchObject({ verdict: 'pass', refusals: [], controls: { notIsolated: [] } });
    expect(checkReceipt(result.receipt, { publicKey }).ok).toBe(true);
    expect(checkStored('deliberation', result, 'The result')).toBe(result);
  });

  it.each([
    ['clarify', 'CLARIFY: Which region?', 'Which region?'],
    ['abstain', '**Abstain:** Nothing here is about cost.', 'Nothing here is about cost.'],
    ['answer', `Yes. Latency fell. [1]${CAVEATS}`, `Yes. Latency fell. [1]${CAVEATS}`],
  ])('ends in %s on %j', async (outcome, synthesizer, answer) => {
    expect(await deliberated({ synthesizer })).toMatchObject({ outcome, answer });
  });

  it('takes a model by its address, as checkClaims does', async () => {
    const { options, asked, url } = await serveRoles();
    const { outcome } = await deliberate({ ...options, endpoint: undefined, model: { name: 'own', baseUrl: url } });
    expect([outcome, asked[0].model]).toEqual(['answer', 'own']);
  });

  it('answers when a caveat is dropped with a reason', async () => {
    const synthesizer = 'ANSWER: Latency fell [1].\nA lasting gain is not shown.\nDROPPED C1: Nothing else changed.';
    const { outcome, record } = await deliberated({ synthesizer });
    expect(outcome).toBe('answer');
    expect(record.dropped).toEqual([
      { caveat: 'The cache is only the likely cause.', reason: 'Nothing else changed.' },
    ]);
  });

  it.each([
    [
      'calls-finished',
      /critic's reply was cut off at its output cap/,
      { critic: cutOff('- A lasting gain'), synthesizer: 'ANSWER: A lasting gain [1].' },
    ],
    ['calls-finished', /challenger's reply was cut off/, { challenger: cutOff('Half a character: \ud83d') }],
    ['claims-cited', /cites \[3\], and there is no such passage/, { synthesizer: `ANSWER: It fell [3].${CAVEATS}` }],
    ['claims-cited', /cites no passage: "It will last."/, { synthesizer: `It fell [1]. It will last.${CAVEATS}` }],
    ['caveats-kept', /neither in the answer nor dropped.*likely cause/, { synthesizer: 'ANSWER: It fell [1].' }],
    ['replies-readable', /cannot be read.*"Happy to help!"/, { synthesizer: 'Happy to help!' }],
    ['replies-readable', /challenger's reply is empty/, { challenger: ' ' }],
    ['roles-called', /critic's call failed.*Too long/, { critic: (to) => json(to, 400, { error: 'Too long.' }) }],
  ])('escalates on %s, with a receipt that says %s', async (clause, why, said) => {
    const result = await deliberated(said);
    expect(result).toMatchObject({ outcome: 'escalate', answer: null, reason: result.receipt.reason });
    expect(result.receipt).toMatchObject({
      verdict: 'fail',
      violations: [{ clause }],
      reason: expect.stringMatching(why),
    });
    expect(checkStored('deliberation', result, 'The result')).toBe(result);
  });

  it('escalates when the check itself is hollow', async () => {
    const gate = createGate({ spec: deliberationSpec(), verifier: () => true });
    const { outcome, reason } = await deliberated({}, { gate });
    expect([outcome, reason]).toEqual(['escalate', expect.stringContaining('pass on a known-bad control')]);
  });

  it('replays with the recorded models and cap, and escalates on another question', async () => {
    const { options, stop } = await serveRoles();
    const out = scratch();
    const first = await deliberate({ ...options, models: { producer: 'large' }, maxTokens: 50, out });
    await stop();
    const again = { question: options.question, evidence: options.evidence, replay: out };
    expect((await deliberate(again)).receipt.digests).toEqual(first.receipt.digests);
    expect(await deliberate({ ...again, question: 'Did it hurt?' })).toMatchObject({
      outcome: 'escalate',
      reason: expect.stringContaining('Did it hurt?'),
    });
  });

  it.each([
    [{ question: ' ' }, /question is empty/],
    [{ evidence: [] }, /one or more passages/],
    [{ evidence: ['x'.repeat(500_001)] }, /limit of 500,000/],
    [{ model: 'scripted' }, /needs a real model/],
    [{ model: { name: 'own' } }, /by its name alone/],
    [{ models: { critc: 'large' } }, /critic/],
    [{ privatekey: '' }, /privateKey/],
    [{ privateKey: 'none' }, /Ed25519/],
    [{ maxTokens: 0 }, /maxTokens/],
  ])('refuses slip %# before any call', async (slip, message) => {
    const { options, requests } = await serveRoles();
    const out = join(scratch(), 'out');
    await expect(deliberate({ ...options, out, ...slip })).rejects.toThrow(message);
    expect([requests, existsSync(out)]).toEqual([[], false]);
  });
});
