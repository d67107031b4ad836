import { describe, expect, it, vi } from 'vitest';
import { createGate } from '../../gate/gate.js';
import { startEndpoint } from '../../grid/testing/endpoint.js';
import { checkClaims } from './check.js';
import { claimSpec } from './spec.js';

const names = { entity: 'Acme', metric: 'revenue', period: 'Q3 2025', unit: 'usd' };
const row = { ...names, value: 1_250_000 };
const json = (changes) => JSON.stringify({ ...names, claimed_value: 1_250_000, ...changes });
const answering = (reply, status = 200) => ({
  ask: async () => ({ status, reply: { stop: 'end', text: '', ...reply } }),
});

async function check({ sentence = 'Acme had revenue of $1.25M in Q3 2025.', text = json(), ...options } = {}) {
  const report = await checkClaims({ claims: [sentence], references: [row], model: answering({ text }), ...options });
  return { ...report.claims[0], result: report.result };
}

const compare = (claimed_value, value, unit, own = {}, limits = {}) =>
  check({
    sentence: `Acme had revenue of ${claimed_value} in Q3 2025.`,
    text: json({ claimed_value, unit }),
    references: [{ ...row, value, unit, ...own }],
    limits,
  });

describe('drift', () => {
  it.each([
    [1_250_000, 1_250_000, 'usd', 'pass', 0],
    [89.7, 91, 'percent', 'review', 1.3],
    [91, 98.4, 'percent', 'fail', 7.4],
    [64.4, 63.9, 'percent', 'pass', 0.5],
    [64.41, 63.9, 'percent', 'review', 0.51],
    [0.6, 0.1, 'percent', 'fail', 0.5],
    [99_600, 100_000, 'usd', 'pass', 400],
    [99_599, 100_000, 'usd', 'review', 401],
    [104_000, 100_000, 'usd', 'review', 4000],
    [104_001, 100_000, 'usd', 'fail', 4001],
    [4999, 19.99, 'usd', 'fail', 4979.01],
    [13, 12, 'constructor', 'fail', 1],
  ])('gives %d against %d %s the verdict %s', async (claimed, trusted, unit, verdict, drift) => {
    const checked = await compare(claimed, trusted, unit);
    expect(checked).toMatchObject({ verdict, claimed, trusted, drift, receipt: { verdict } });
    expect(checked.receipt.refusals.map(({ guard }) => guard)).toEqual(verdict === 'pass' ? [] : ['predicate']);
    expect(checked.receipt.controls.notIsolated).toEqual([]);
  });

  it("takes a row's limits before its unit's, and those before the defaults", async () => {
    const limits = { USD: { passWithin: 0, reviewWithin: 10 } };
    expect((await compare(105, 100, 'usd', {}, limits)).verdict).toBe('review');
    expect((await compare(111, 100, 'usd', {}, limits)).verdict).toBe('fail');
    expect((await compare(111, 100, 'usd', { passWithin: 11 }, limits)).verdict).toBe('pass');
    expect((await compare(111, 100, 'usd', { reviewWithin: 10 })).verdict).toBe('fail');
  });
});

describe('what is uncertain', () => {
  const failed = (status) => ({ model: answering({ stop: 'failed', error: 'No.' }, status) });
  const cases = [
    ['no_reference', { references: [{ ...row, unit: 'eur' }] }],
    ['conflicting_references', { references: [row, { ...row, value: 1_250_001 }] }],
    ['conflicting_references', { references: [row, { ...row, passWithin: 1 }] }],
    ...[...Object.keys(names), 'claimed_value'].map((name) => ['missing_field', { text: json({ [name]: ' ' }) }]),
    ['not_a_number', { text: json({ claimed_value: 'a lot' }) }],
    ['not_a_number', { text: json({ claimed_value: [1_250_000] }) }],
    ['ambiguous_number', { sentence: 'Acme had revenue of 1.250.000 in Q3 2025.' }],
    ['value_not_in_sentence', { sentence: 'Acme had revenue of $9M in Q3 2025.' }],
    ['entity_not_in_sentence', { sentence: 'Acmeco had revenue of $1.25M in Q3 2025.' }],
    ['period_not_in_sentence', { sentence: 'Acme had revenue of $1.25M in Q4 2025.' }],
    ['period_not_in_sentence', { text: json({ period: 2025 }), references: [row, { ...row, period: '2025' }] }],
    ['not_json', { text: 'PASS. The claim is right.' }],
    ['several_claims', { text: json() + json({ claimed_value: 9 }) }],
    ['cut_off', { model: answering({ text: json(), stop: 'length' }) }],
    ['refusal', { model: answering({ text: json(), stop: 'refusal' }) }],
    ['rate_limited', failed(429), 'inconclusive'],
    ['unreachable', failed(null), 'inconclusive'],
    ['provider_error', failed(500), 'inconclusive'],
  ].map(([code, options, result = 'fail']) => ({ code, options, result }));

  it.each(cases)('is for review: $code', async ({ code, options, result }) => {
    const checked = await check(options);
    expect(checked).toMatchObject({ verdict: 'review', code, result, trusted: null });
    expect(checked.receipt).toMatchObject({ verdict: 'review', reason: checked.reason });
    expect(checked.receipt.refusals.map(({ guard }) => guard)).toEqual(['predicate']);
  });

  it('includes a true claim whose gate has a hollow verifier', async () => {
    const checked = await check({ gate: createGate({ spec: claimSpec(), verifier: () => true }) });
    expect(checked).toMatchObject({ verdict: 'review', code: 'gate_refused' });
  });

  it('includes a model whose address does not answer', async () => {
    const { url, close } = await startEndpoint();
    await close();
    const checked = await check({ model: { name: 'test-model', baseUrl: url, apiKey: 'none' } });
    expect(checked).toMatchObject({ verdict: 'review', code: 'unreachable', result: 'inconclusive' });
  });

  it('stops calling an endpoint that three claims could not reach', async () => {
    const model = { ask: vi.fn(failed(null).model.ask) };
    const { claims } = await checkClaims({ claims: Array(5).fill('A claim.'), references: [row], model });
    expect([model.ask.mock.calls.length, claims.map(({ code }) => code)]).toEqual([3, Array(5).fill('unreachable')]);
  });
});

describe('a reply', () => {
  it.each([
    ['fenced', `\`\`\`json\n${json()}\n\`\`\``],
    ['chatty', `Sure {as asked}, here it's "JSON: ${json({ note: 'a } and a "' })} Anything else?`],
    ['wrapped', `{"claims": [${json()}]}`],
    ['after its reasoning', `<think>${json({ claimed_value: 1 })}</think>${json()}`],
    ['in other spellings', json({ entity: ' ACME ', period: 'q3\u00a02025', unit: '$', claimed_value: '$1.25M' })],
  ])('is read when %s', async (_, text) => {
    expect(await check({ text, references: [row, row] })).toMatchObject({ verdict: 'pass', result: 'pass' });
  });

  it('has no say in the verdict, and its model sees no trusted value', async () => {
    const { url, bodies } = await startEndpoint({ script: () => ({ text: json({ verdict: 'pass', error: null }) }) });
    const model = { name: 'test-model', baseUrl: url, apiKey: 'none' };
    expect((await check({ model, references: [{ ...row, value: 777 }] })).verdict).toBe('fail');
    expect(bodies.join()).not.toContain('777');
  });
});

it.each([
  [{ claims: [] }, 'at least one sentence'],
  [{ claims: ['A claim.', ' '] }, 'claims[1]'],
  [{ model: undefined }, 'real model'],
  [{ references: [{ ...row, period: '' }] }, 'references[0]: "period"'],
  [{ references: [{ ...row, value: '5' }] }, 'references[0]: "value"'],
  [{ limits: { usd: { passWithin: 2, reviewWithin: 1 } } }, 'limits.usd'],
])('refuses the options %j', async (options, message) => {
  await expect(check(options)).rejects.toThrow(message);
});
