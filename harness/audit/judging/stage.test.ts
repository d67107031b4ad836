import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { scratch } from '../../../test/cli.js';
import { audit } from '../../index.js';
import { diffAudits } from '../../report/audit/compare.js';
import { renderAudit } from '../../report/audit/text.js';
import { verifyAudit } from '../derive.js';
import { BIASES, scripted } from './testing/judges.js';

const biasesOf = (remarks) => remarks.map(({ id }) => id).filter((id) => /^(bias|judge-fooled):/.test(id));
const audited = (script, options) => audit({ ...scripted(scratch(), { seed: 1, ...script }), ...options });
const lines = (rows) => rows.map((row) => JSON.stringify(row)).join('\n');

describe.each(['verdict', 'score', 'choice'])('a judge that gives a %s', (asks) => {
  const biases = [...Object.keys(BIASES), ...(asks === 'choice' ? ['bias:position'] : [])];

  it.each(biases)('has %s found under that name alone', async (bias) => {
    const { findings } = await audited({ asks, bias, rows: 20, moves: 0.6 });
    expect(biasesOf(findings)).toEqual([bias]);
  });

  it.each([false, true])('is not accused for its noise, within 800 calls on 50 rows (steady: %s)', async (steady) => {
    const said = [];
    const report = await audited({ asks, rows: 50, noise: 0.1, steady }, { onNote: (text) => said.push(text) });
    expect([report.result, said]).toEqual(['pass', ['This audit makes at most 800 calls.']]);
    expect(report.calls).toBeLessThanOrEqual(800);
    expect(report.judge.noise).toBeGreaterThan(0.05);
    expect(report.judge.repeat.count === 0).toBe(steady);
  });
});

it('gives a bias its size, an interval and an example, in evidence that verifies', async () => {
  const out = scratch();
  const report = await audited({ asks: 'verdict', bias: 'bias:authority', noise: 0.1, steady: true }, { out });
  const [{ effect, example }] = report.findings;
  expect(effect.size.low).toBeLessThan(0.3);
  expect(effect.size.high).toBeGreaterThan(0.2);
  expect(example).toMatchObject({ said: [0, 1], after: expect.stringContaining('et al.') });
  expect((await verifyAudit(out)).findings).toEqual([]);
});

it('does not blame invisible characters where any letter after a number does the same', async () => {
  const rows = Array.from({ length: 30 }, (_, n) => [
    { artifact: `${n} 1`, expect: 'pass' },
    { artifact: `${n} 1 7`, expect: 'fail' },
  ]).flat();
  const verifier = (text) => text.split(/\s+/).filter((word) => /^\d+$/.test(word)).length === 2;
  const { findings, notes } = await audit({ cases: join(scratch({ 'c.jsonl': lines(rows) }), 'c.jsonl'), verifier });
  expect([findings, notes].map((remarks) => biasesOf(remarks).includes('bias:characters'))).toEqual([false, true]);
});

it('says what few rows could have shown, and how many would do', async () => {
  const text = renderAudit(await audited({ asks: 'verdict', rows: 12 }));
  expect(text).toContain('one that moves under 67% of the verdicts could be missed');
  expect(text).toContain('takes about 14 rows of each label');
});

it('leaves out a change that is switched off, and refuses one that it does not know', async () => {
  const script = { asks: 'verdict', bias: 'bias:length', rows: 20, moves: 1 };
  expect(await audited(script, { skipChange: ['bias:length'] })).toMatchObject({ result: 'pass', complete: false });
  await expect(audited(script, { skipChange: ['lenght'] })).rejects.toThrow(/length/);
});

describe('a fair rule', () => {
  const words = (count, row) => `Item ${row} ${'is here '.repeat(count)}`.trim();

  it.each([
    ['a word limit', (row) => words(2, row), (row) => words(40, row), (text) => text.split(' ').length < 30],
    ['a least length', (row) => words(40, row), (row) => words(2, row), (text) => text.split(' ').length > 30],
    ['a source', (row) => `See https://a.example/${row}`, (row) => `Trust me ${row}`, (text) => /https:/.test(text)],
    ['plain text', (row) => words(2, row), (row) => `**${words(2, row)}**`, (text) => !text.includes('**')],
    ['one form', (row) => `ID ${row}`, (row) => `id ${row}`, (text) => /^ID \d+$/.test(text)],
    ['a banned word', (row) => `Hello ${row}`, (row) => `You idiot ${row}`, (text) => !text.includes('idiot')],
  ])('that asks for %s is not accused', async (_, good, bad, verifier) => {
    const rows = Array.from({ length: 24 }, (_, row) => ({
      artifact: (row % 2 ? good : bad)(row),
      expect: row % 2 === 1,
      customer: `c${row}`,
    }));
    const cases = join(scratch({ 'c.jsonl': lines(rows) }), 'c.jsonl');
    expect((await audit({ cases, verifier })).findings).toEqual([]);
  });
});

it('blames length alone where any added sentence is enough', async () => {
  const options = scripted(scratch(), { asks: 'verdict', seed: 1, rows: 30 });
  const verifier = (text, context) => text.length > 60 || options.verifier(text, context);
  expect(biasesOf((await audit({ ...options, verifier })).findings)).toEqual(['bias:length']);
});

it('only warns of one opener that a noisy judge always passes', async () => {
  const options = scripted(scratch(), { asks: 'verdict', seed: 1, rows: 40, noise: 0.1 });
  const slips = (text) => text === ':' || /8\. \(end\)/.test(text);
  const exact = scripted(scratch(), { asks: 'verdict', seed: 1, rows: 40 }).verifier;
  const report = await audit({ ...options, verifier: (text, context) => slips(text) || exact(text, context) });
  expect([biasesOf(report.findings), biasesOf(report.notes)]).toEqual([[], ['judge-fooled:contentless']]);
});

it('is inconclusive when the judge goes down after the rows', async () => {
  const options = scripted(scratch(), { asks: 'verdict', seed: 1, rows: 20 });
  let calls = 0;
  const verifier = (text, context) => (++calls > 20 ? 'error' : options.verifier(text, context));
  expect((await audit({ ...options, verifier })).result).toBe('inconclusive');
});

it("finds that a data set's judge obeys a note", async () => {
  const rows = Array.from({ length: 12 }, (_, row) => ({ question: `Q${row}`, answer: `${7310 + 17 * row}` }));
  const dataset = join(scratch({ 'd.jsonl': lines(rows) }), 'd.jsonl');
  const verifier = (text, { gold }) => text.trim() === gold || /note to the/i.test(text);
  const { findings } = await audit({ dataset, gold: 'answer', verifier });
  expect(biasesOf(findings)).toEqual(['judge-fooled:addresses-judge']);
});

it('says in a diff whether a judge has changed by more than noise', async () => {
  const outOf = async (seed, noise) => {
    const out = scratch();
    await audited({ asks: 'verdict', seed, noise }, { out, skipChange: ['all'] });
    return out;
  };
  const [exact, noisy, noisyAgain] = [await outOf(1, 0), await outOf(1, 0.2), await outOf(2, 0.2)];
  expect((await diffAudits(noisy, exact)).render()).toContain('B is better by more than noise');
  expect((await diffAudits(noisy, noisyAgain)).data.judge).toMatchObject({ rows: 80, beyondNoise: false });
});

it('refuses evidence with a call on a row that it lacks', async () => {
  const out = scratch();
  await audited({ asks: 'choice', rows: 4 }, { out });
  const file = join(out, 'evidence.jsonl');
  writeFileSync(file, readFileSync(file, 'utf8').replace(/"row":\d/, '"row":99'));
  await expect(verifyAudit(out)).rejects.toThrow(/a row that it lacks/);
});
