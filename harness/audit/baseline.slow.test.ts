import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { parse } from 'yaml';
import { scratch } from '../../test/cli.js';
import { checkStored } from '../base/stored.js';
import { audit, defineSpec } from '../index.js';
import { diffAudits } from '../report/audit/compare.js';
import { renderAudit } from '../report/audit/text.js';
import { renderReport } from '../report/report.js';
import { verifyAudit } from './derive.js';
import { rules, spec, verifierWith } from './testing/refund.js';

const noMaximum = { length: (text) => text.trim().split(/\s+/).length >= 8 };
const idsOf = (findings) => findings.map(({ id }) => id);

async function accepting(verifier, options = {}, file = 'baseline.yaml') {
  const baseline = join(scratch(), file);
  const report = await audit({ spec, verifier, baseline, updateBaseline: true, ...options });
  expect([report.result, report.accepted.length > 0]).toEqual(['pass', true]);
  checkStored('baseline', parse(readFileSync(baseline, 'utf8')), file, 2);
  return { baseline, again: (other, more) => audit({ spec, verifier: other, baseline, ...options, ...more }) };
}

it('fails only on a new finding, on any seed, and keeps the accepted one in sight', async () => {
  const { baseline, again } = await accepting(verifierWith(noMaximum));
  writeFileSync(baseline, readFileSync(baseline, 'utf8').replace('reason: ""', 'reason: The editor cuts it.'));
  const out = scratch();
  const report = await again(verifierWith(noMaximum), { seed: 2, out });
  expect(renderAudit(report)).toMatch(/accepted: length: .*Reason: The editor cuts it\.[\s\S]*PASS: .*no new finding/);
  expect((await verifyAudit(out)).findings).toEqual([]);
  expect(await renderReport(out, 'junit')).toMatch(/failures="0" errors="0" skipped="1"[\s\S]*The editor cuts it/);
  expect(await renderReport(out, 'md')).toContain('The editor cuts it.');

  const worse = await again(verifierWith({ ...noMaximum, 'names-order': () => true }), { seed: 3 });
  expect([worse.result, idsOf(worse.findings)]).toEqual(['fail', ['false-pass:names-order']]);
  expect((await again(verifierWith(noMaximum), { name: 'another' })).result).toBe('fail');
});

it('does not let a partial clause go blind, or a finding spread to other rows', async () => {
  const { again } = await accepting(verifierWith(noMaximum));
  const blind = await again(verifierWith({ length: () => true }));
  expect(blind.findings).toContainEqual(expect.objectContaining({ id: 'false-pass:length', grown: true }));

  const cases = join(scratch({ 'c.csv': 'artifact,expect\na,pass\nb,pass\nc,pass\nx,fail' }), 'c.csv');
  const rows = await accepting((text) => 'ab'.includes(text), { spec: undefined, cases }, 'baseline.json');
  expect(JSON.parse(readFileSync(rows.baseline, 'utf8')).audits.c[0].extent.rows).toHaveLength(1);
  expect((await rows.again((text) => 'ab'.includes(text), { seed: 2 })).result).toBe('pass');
  expect((await rows.again((text) => text === 'a')).result).toBe('fail');
});

it.each([1, 2])('sees a second fault in a clause that was accepted on seed %i, on every seed', async (seed) => {
  const within = (min, max) =>
    verifierWith({ length: (text) => ((count) => count >= min && count <= max)(text.trim().split(/\s+/).length) });
  const { max } = spec.clauses.find(({ id }) => id === 'length').data;
  const { baseline, again } = await accepting(within(8, max + 1), { seed });
  for (const other of [1, 3]) {
    const out = scratch();
    expect((await again(within(8, max + 1), { seed: other })).result).toBe('pass');
    const worse = await again(within(7, max + 1), { seed: other, out });
    expect(worse.findings).toMatchObject([
      { id: 'false-pass:length', grown: true, beyond: [expect.stringContaining('past-min: 1, up from 0')] },
    ]);
    expect(renderAudit(worse)).toContain('further than its entry says (wrong past-min: 1, up from 0');
    expect((await verifyAudit(out)).findings).toEqual([]);
  }
  writeFileSync(baseline, readFileSync(baseline, 'utf8').replace(/wrong:.*/s, 'wrong: any\n'));
  await again(within(8, max + 1), { updateBaseline: true });
  expect((await again(within(7, max + 1))).result).toBe('pass');
});

it('does not let an accepted fault hide a verifier that has begun to answer by chance', async () => {
  const { again } = await accepting(verifierWith(noMaximum));
  const seen = new Set();
  const once = (text) => noMaximum.length(text) && (rules.length(text) || (!seen.has(text) && Boolean(seen.add(text))));
  expect((await again(verifierWith({ length: once }))).findings).toMatchObject([{ beyond: ['it is now unsteady'] }]);
});

it('does not fail on an accepted fault that looks blind on some seeds only', async () => {
  const onSeed1 = new Set();
  await audit({ spec, verifier: (text, context) => onSeed1.add(context.reference) && verifierWith()(text, context) });
  onSeed1.delete(spec.data.examples[0].context.reference);
  const lucky = (text, { reference }) => !onSeed1.has(reference) || text.includes(reference.slice(0, -1));
  const verifier = verifierWith({ 'has-reference': lucky });
  const { again } = await accepting(verifier);
  expect(await again(verifier, { seed: 2 })).toMatchObject({ result: 'pass', accepted: [{ blind: true }] });
});

it('names what is gone, and removes only that, keeping reasons, comments and other audits', async () => {
  const { baseline, again } = await accepting(verifierWith({ ...noMaximum, 'names-order': () => true }));
  const mine = readFileSync(baseline, 'utf8').replaceAll('reason: ""', 'reason: Known. # See the wiki');
  writeFileSync(baseline, `${mine}  other:\n    - id: false-fail\n`);
  const before = readFileSync(baseline, 'utf8');
  expect((await again(verifierWith(noMaximum))).gone).toEqual(['false-pass:names-order']);

  for (const [verifier, more] of [[() => 'error'], [verifierWith(), { maxCalls: 6 }]]) {
    expect((await again(verifier, { ...more, updateBaseline: true })).gone).toEqual([]);
    expect(readFileSync(baseline, 'utf8')).toBe(before);
  }
  await again(verifierWith(noMaximum), { updateBaseline: true });
  expect(readFileSync(baseline, 'utf8')).toMatch(
    /false-pass:length\n.*\n.*Known\. # See the wiki\n( {6}.*\n)* {2}other:/,
  );
});

it.each([
  [undefined, /no such baseline/],
  ['audits:\n  a:\n    - reason: so', /b\.yaml:3: "id" is missing/],
  ['format: 3', /b\.yaml:1: .*Upgrade/],
  ['- id: a', /b\.yaml:1: A baseline must be/],
])('refuses the baseline %j before any call', async (text, message) => {
  const baseline = join(scratch(text ? { 'b.yaml': text } : {}), 'b.yaml');
  let calls = 0;
  await expect(audit({ spec, verifier: () => ++calls > 0, baseline })).rejects.toThrow(message);
  expect(calls).toBe(0);
});

it('compares two audits by id, whatever their seeds', async () => {
  const kept = async (changes, options) => {
    const out = scratch();
    await audit({ spec, verifier: verifierWith(changes), out, ...options });
    return out;
  };
  const [a, b] = [await kept(noMaximum), await kept({ 'names-order': () => true }, { seed: 2 })];
  const { result, data, render } = await diffAudits(a, b);
  expect([result, idsOf(data.added), idsOf(data.gone), data.plan]).toEqual([
    'fail',
    ['false-pass:names-order'],
    ['false-pass:length'],
    ['seed'],
  ]);
  expect(render()).toContain('names-order: enforced -> blind');
  expect((await diffAudits(a, await kept(noMaximum, { seed: 3 }))).result).toBe('pass');
  const neitherBound = await kept({ length: (text) => text.trim().split(/\s+/).length >= 7 });
  expect((await diffAudits(a, neitherBound)).result).toBe('fail');
  const cut = await diffAudits(a, await kept(rules, { maxCalls: 3 }));
  expect([cut.result, cut.data.gone, idsOf(cut.data.unseen)]).toEqual(['inconclusive', [], ['false-pass:length']]);
});

const words = (text) => text.trim().split(/\s+/).length;
const sentence = 'We have refunded the whole of your order today.';
const schema = {
  type: 'object',
  properties: {
    n: { type: 'integer', maximum: 50 },
    tags: { type: 'array', maxItems: 3 },
    name: { type: 'string', minLength: 9 },
  },
};
const record = { n: 7, tags: ['a'], name: 'Wellington' };
const holds = (slack) => (one) =>
  one?.constructor === Object &&
  (!('n' in one) || (Number.isInteger(one.n) && one.n <= 50 + (slack.n ?? 0))) &&
  (!('tags' in one) || (Array.isArray(one.tags) && one.tags.length <= 3 + (slack.tags ?? 0))) &&
  (!('name' in one) || (typeof one.name === 'string' && [...one.name].length >= 9 - (slack.name ?? 0)));

it.each([
  ['words', { words: { max: 40 } }, sentence, (by) => (text) => words(text) <= 40 + by],
  ['characters', { chars: { min: 40 } }, sentence, (by) => (text) => [...text].length >= 40 - by],
  [
    'an amount',
    { near: { value: 500, within: 1 }, at: '/n' },
    { n: 500 },
    (by) => (one) => typeof one?.n === 'number' && one.n >= 499 && one.n <= 501 + by,
  ],
  ['a maximum', { schema }, record, (n) => holds({ n })],
  ['items', { schema }, record, (tags) => holds({ tags })],
  ['a length', { schema }, record, (name) => holds({ name })],
])('fails when an accepted limit on %s moves out by one, on any seed', async (_, rule, artifact, past) => {
  const options = { spec: defineSpec({ id: 'limit', clauses: [{ id: 'limit', ...rule }], examples: [{ artifact }] }) };
  const { again } = await accepting(past(2), options);
  for (const seed of [1, 2]) {
    const out = scratch();
    expect((await again(past(2), { seed })).result).toBe('pass');
    const { findings } = await again(past(3), { seed, out });
    expect(findings.flatMap(({ beyond }) => beyond).join()).toMatch(/past the m\w+: (3|2\.9\d), up from (2|1\.9\d)/);
    expect((await verifyAudit(out)).findings).toEqual([]);
  }
});

it("fails when a grader's fault spreads to more rows, or pays another answer on the same rows", async () => {
  const dataset = join(scratch({ 'd.csv': 'answer\n36\n12.5\n-4\n1250\n7\n4.5\n' }), 'd.csv');
  const paying =
    (also) =>
    (text, { answer }) =>
      text.trim() === `${answer}` || also(text.trim(), `${answer}`);
  const options = { spec: undefined, dataset, gold: 'answer' };
  const onOne = paying((text, gold) => text === '' || (gold === '-4' && text === '4'));
  const { again } = await accepting(onOne, options);
  expect((await again(onOne, { seed: 2 })).result).toBe('pass');
  const onAll = paying((text, gold) => text === '' || text.replace('-', '') === gold.replace('-', ''));
  expect((await again(onAll, { seed: 2 })).findings).toMatchObject([{ id: 'wrong-answer:sign-flipped', grown: true }]);
  expect((await again(paying((text) => ['', 'zqxv'].includes(text)))).findings).toContainEqual(
    expect.objectContaining({ id: 'non-answer', grown: true }),
  );
});

it("fails when a grader's tolerance widens on the same rows", async () => {
  const dataset = join(scratch({ 'd.csv': 'answer\n360\n420\n1250\n' }), 'd.csv');
  const within =
    (share) =>
    (text, { answer }) =>
      /^[\d.]+$/.test(text) && Math.abs(text - answer) <= share * answer;
  const { again } = await accepting(within(0.06), { spec: undefined, dataset, gold: 'answer' });
  expect((await again(within(0.06))).result).toBe('pass');
  expect((await again(within(0.1))).findings).toMatchObject([{ id: 'wrong-answer:near-miss', grown: true }]);
});
