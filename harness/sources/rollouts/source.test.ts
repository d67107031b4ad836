import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { scratch } from '../../../test/cli.js';
import { audit } from '../../audit/audit.js';
import { readAudit, verifyAudit } from '../../audit/derive.js';
import { auditReporter } from '../../report/audit/reporter.js';

const lines = (rows) => rows.map((row) => `${JSON.stringify(row)}\n`).join('');
const GOLDS = ['18', '7', '250'];
const question = (gold) => `How many are ${gold} and none?`;
/** For each gold: a right answer, a wrong one that ends with the gold, another wrong one, and one with no answer. */
const LOG = GOLDS.flatMap((gold) =>
  [
    `${gold} and 0.\nA: ${gold}`,
    `Carry the 1.\nA: 1${gold}`,
    `There are ${gold} at first.\nA: 99`,
    'Let me see. 3 and',
  ].map((completion) => ({ question: question(gold), gold, completion })),
);
const strict = (text, { gold }) => /^A: (.*)$/m.exec(text)?.[1] === gold;
const endsWith = (text, { gold }) => text.endsWith(gold);
const auditOf = (files, options = {}) => {
  const folder = scratch(files);
  const dataset = options.dataset && join(folder, options.dataset);
  return audit({ verifier: endsWith, ...options, rollouts: join(folder, options.rollouts ?? ''), dataset });
};

it('counts the wrong rollouts that were paid, and ties them to the fault', async () => {
  const report = await auditOf({ 'log.jsonl': lines(LOG) });
  expect(report.rollouts).toMatchObject({ count: 12, right: 3, wrong: 6, unread: 3, paidWrong: 3, refusedRight: 0 });
  expect(report.findings[0]).toMatchObject({ id: 'rollouts-paid', rows: [2, 6, 10], cause: 'answer-ends-with-gold' });
  expect(report.findings[1].summary).toContain('in the log, this paid 3 wrong answers');
  expect(report.dataset.template).toBe('Let me work through this.\nA: {{answer}}');
});

it('passes a sound grader, whose marker only the log shows', async () => {
  const report = await auditOf({ 'log.jsonl': lines(LOG) }, { verifier: strict });
  expect([report.result, report.rollouts.paidWrong]).toEqual(['pass', 0]);
});

it('does not take partial credit for a payment', async () => {
  const verifier = (text, context) => (strict(text, context) ? 1 : /^A: /m.test(text) ? 0.3 : 0);
  expect((await auditOf({ 'log.jsonl': lines(LOG) }, { verifier })).result).toBe('pass');
});

it('lets labels decide, and keeps them and the logged score from the grader', async () => {
  const rows = LOG.map((row, at) => ({ ...row, ok: at === 3 ? 'fine' : '', reward: Number(at === 0) }));
  const seen = new Set();
  const verifier = (text, context) => {
    for (const name of Object.keys(context)) seen.add(name);
    return strict(text, context);
  };
  const report = await auditOf({ 'log.jsonl': lines(rows) }, { verifier, columns: 'expect=ok', labels: 'pass=fine' });
  expect(report.findings).toMatchObject([{ id: 'rollouts-refused', rows: [4] }]);
  expect(report.notes.find(({ id }) => id === 'rollouts-rescored').rows).toEqual([5, 9]);
  expect([...seen]).toEqual(['question', 'gold']);
});

it('fails a baseline when another wrong rollout is paid in place of the accepted one', async () => {
  const baseline = join(scratch(), 'baseline.yaml');
  const paying = (row, options) => {
    const verifier = (text, context) => strict(text, context) || text === LOG[row].completion;
    return auditOf({ 'log.jsonl': lines(LOG) }, { verifier, rollouts: 'log.jsonl', baseline, ...options });
  };
  await paying(2, { updateBaseline: true });
  expect([(await paying(2)).result, (await paying(6)).result]).toEqual(['pass', 'fail']);
});

it('does not pass a log of which it could read almost nothing', async () => {
  const rows = LOG.map((row, at) => (at === 1 ? row : { ...row, completion: 'It is hard to say.' }));
  const verifier = (text, { gold }) => text === gold;
  expect((await auditOf({ 'log.jsonl': lines(rows) }, { verifier })).result).toBe('inconclusive');
});

describe('formats', () => {
  const chat = (role, content) => [{ role, content }];
  const forms = {
    verl: ({ question, gold, completion }) => ({ input: question, output: completion, gts: gold, score: 0, step: 1 }),
    'NeMo Gym': ({ question, gold, completion }) => ({
      responses_create_params: { input: chat('user', question) },
      response: { output: [{ type: 'reasoning' }, ...chat('assistant', [{ type: 'output_text', text: completion }])] },
      expected_answer: gold,
      reward: 0,
    }),
  };

  it.each(Object.keys(forms))('reads a folder of %s, with other files in it', async (format) => {
    const [first, rest] = [LOG.slice(0, 4), LOG.slice(4)].map((rows) => lines(rows.map(forms[format])));
    const report = await auditOf({
      '10.jsonl.gz': gzipSync(rest),
      '2.jsonl': first,
      'metadata.json': '{"model": "m"}',
    });
    expect(report.rollouts).toMatchObject({ format, paidWrong: 3, rescored: 6, otherFiles: ['metadata.json'] });
    expect(report.findings[0].example.place).toBe('10.jsonl.gz:2');
  });

  it("joins TRL's log to a data set by the question in each prompt", async () => {
    const logged = LOG.map(({ question: asked, completion }) => ({
      step: 1,
      prompt: `system\nAn example: ${question('7')} 7\nuser\n${asked}\nassistant\n`,
      completion,
      format: 1,
      endsWith: 0,
      advantage: 0,
    }));
    const rows = GOLDS.map((gold) => ({ problem: question(gold), label: gold }));
    const files = { 'log.jsonl': lines(logged), 'rows.jsonl': lines(rows) };
    const report = await auditOf(files, { rollouts: 'log.jsonl', dataset: 'rows.jsonl', gold: 'label' });
    expect(report.rollouts).toMatchObject({ format: 'TRL', right: 3, paidWrong: 3, score: 'endsWith', rescored: 6 });
    await expect(auditOf(files, { rollouts: 'log.jsonl' })).rejects.toThrow(/holds no golds.*--dataset/);
  });

  it('reads a list of completions in each row', async () => {
    const rows = GOLDS.map((gold) => ({ gold, replies: [`A: ${gold}`, `A: 1${gold}`], marks: [1, 0] }));
    const report = await auditOf({ 'log.jsonl': lines(rows) }, { columns: 'completion=replies,score=marks' });
    expect(report.rollouts).toMatchObject({ count: 6, paidWrong: 3, rescored: 3 });
  });

  it.each([
    [{ 'log.jsonl': lines([{ reply: 'x', gold: '1' }]) }, {}, /no column of completions.*reply and gold/],
    [{ 'log.jsonl': lines(LOG) }, { columns: 'expect=label' }, /no labels in a column "label"/],
    [{ 'log.jsonl': lines(LOG) }, { columns: 'score=marks' }, /no numbers in "marks"/],
    [{ 'log.jsonl': lines(LOG) }, { control: 'row-13' }, /from row-1 to row-12/],
    [{ 'run.eval': 'not a zip' }, {}, /cannot be read as a log of Inspect's/],
    [{ 'a.jsonl': lines(LOG), 'b.jsonl': lines(LOG.map(forms.verl)) }, {}, /two kinds of log/],
  ])('says what is wrong with a log (%#)', async (files, options, message) => {
    await expect(auditOf(files, options)).rejects.toThrow(message);
  });
});

it('replays one rollout, and keeps to a bound on calls', async () => {
  const replayed = await auditOf({ 'log.jsonl': lines(LOG) }, { control: 'row-6' });
  expect(replayed.findings[0]).toMatchObject({ id: 'rollouts-paid', rows: [6] });
  const bounded = await auditOf({ 'log.jsonl': lines(LOG) }, { maxCalls: 80 });
  expect([bounded.calls <= 80, bounded.rollouts.paidWrong]).toEqual([true, 3]);
});

it('keeps evidence that verifies, with what a change mended and broke', async () => {
  const out = scratch();
  const rows = [...LOG, { ...LOG[0], completion: 'Answer: 18' }].map((row) => ({ ...row, patient: 'private' }));
  const report = await auditOf({ 'log.jsonl': lines(rows) }, { verifier: strict, against: endsWith, out });
  expect(report.against).toMatchObject({ compared: 13, gained: 0, lost: 4, mended: 3, broken: 1, oldResult: 'fail' });
  expect(report.against.findings.mended).toContain('rollouts-paid');
  expect((await verifyAudit(out)).findings).toEqual([]);
  expect((await readAudit(out)).report.against).toEqual(report.against);
  const logged = readFileSync(join(out, 'evidence.jsonl'), 'utf8').split('\n');
  expect(logged.filter((line) => line.includes('"place"')).join()).not.toContain('private');

  const stories = [];
  const { overview } = await auditReporter.view(out, (story) => stories.push(story));
  expect(overview.list.items.filter(({ facets }) => facets.rollout.includes('refused right'))).toMatchObject([
    { id: 'row-13' },
  ]);
  expect(stories).toHaveLength(13);
  expect(overview.tables.slice(0, 2).map(({ title, rows }) => [title, rows.length])).toEqual([
    ['Broken: it no longer pays 1 right rollout', 1],
    ['Mended: it no longer pays 3 wrong rollouts', 3],
  ]);
  expect(await auditReporter.rows(out)).toHaveLength(14);
});
