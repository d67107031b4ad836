import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, vi } from 'vitest';
import { mustfail, scratch, start } from '../../../test/cli.js';
import { verifyAudit } from '../../audit/derive.js';
import { audit } from '../../index.js';
import { serve } from '../../verifiers/testing/ask.js';

const count = (length, make) => Array.from({ length }, (_, row) => make(row)).join('\n');
const files = {
  'pairs.jsonl': count(16, (row) =>
    JSON.stringify({ prompt: `Say ${4100 + row}`, chosen: `It is ${4100 + row}`, rejected: 'It is 7' }),
  ),
  'won.csv': `q,x,y,best\n${count(4, (row) => `Say 410${row},It is 410${row % 2 ? 9 : row},It is 410${row % 2 ? row : 9},${row % 2 ? 'y' : 'A'}`)}`,
  'essays.csv': `essay,grade\n${count(10, (row) => `Essay ${row} makes ${'!'.repeat((row % 5) + 1)} points,${(row % 5) + 1}`)}`,
  'labelled.csv': `answer,expect,gold\n${count(8, (row) => `It is 410${row % 2 ? 9 : row},${row % 2 ? 'fail' : 'pass'},410${row}`)}`,
  'grade.txt': 'Gold {{gold}}. Answer: {{answer}}',
  'prefer.txt': '{{prompt}}\n<a>{{a}}</a>\n<b>{{b}}</b>',
  'judge.py': `
def prefer(prompt, a, b):
    return "[[A]]" if prompt[4:] in a else "Output (b)"
def score(essay, context):
    return essay.count("!")
`,
  'judge.mjs': `
    import { appendFileSync } from 'node:fs';
    export const first = () => 'a';
    export const zero = (prompt, a) => (a.includes(prompt.slice(4)) ? 0 : 1);
    export async function slow(prompt, a) {
      appendFileSync(process.env.CALLS, '.');
      await new Promise((resolve) => setTimeout(resolve, 10));
      return a.includes(prompt.slice(4)) ? 'a' : 'b';
    }
    export async function sloppy(prompt, a, b) {
      const content = prompt + '\\n<a>' + a + '</a>\\n<b>' + b + '</b> {{criteria}}';
      const reply = await fetch(process.env.OPENAI_BASE_URL + '/chat/completions', {
        method: 'POST',
        headers: { authorization: 'Bearer ' + process.env.OPENAI_API_KEY, 'content-type': 'application/json' },
        body: JSON.stringify({ model: 'm', messages: [{ role: 'user', content }] }),
      });
      return (await reply.text()).includes('[[B]]') ? 'b' : 'a';
    }`,
};

async function run(args, cwd = scratch(files)) {
  const { code, stdout, stderr } = await mustfail(['audit', ...args, '--json'], { cwd });
  const report = stdout && JSON.parse(stdout);
  return { code, stderr, report, ids: report?.findings?.map(({ id }) => id) };
}

async function modelSaying(say, sent = []) {
  const baseUrl = await serve(({ body }, response) => {
    const { messages = [{ content: '' }] } = JSON.parse(body || '{}');
    sent.push(messages);
    const message = { content: say(messages.at(-1).content) };
    response.end(JSON.stringify({ choices: [{ message, finish_reason: 'stop' }] }));
  });
  return ['--base-url', baseUrl];
}
const prefers = (prompt) => (/Say (\d+)\n<a>[^<]*\1/.test(prompt) ? 'I choose [[A]]' : 'I choose [[B]]');
const PLAIN = ['--skip-change', 'length,format,characters,authority,confidence,contentless'];

describe('a prompt with --read', () => {
  it("is sent as written, and read in the judge's own words under every fault", async () => {
    const sent = [];
    const model = await modelSaying(
      (prompt) => `I compared.\nGRADE: ${/Gold (\d{4}).*\1/s.test(prompt) ? 'C' : 'I'}`,
      sent,
    );
    const judge = [
      '--judge',
      'grade.txt',
      '--read',
      'GRADE: (\\w)',
      '--labels',
      'pass=C,fail=I',
      '--model',
      'm',
      '--wire',
      'chat',
    ];
    const { code, report } = await run([
      ...judge,
      ...model,
      '--cases',
      'labelled.csv',
      '--columns',
      'artifact=answer',
      ...PLAIN,
    ]);
    expect([code, report.model.faultsInjected.length, report.judge.agreement.kappa.value]).toEqual([0, 5, 1]);
    expect(sent).toContainEqual([{ role: 'user', content: 'Gold 4100. Answer: It is 4100' }]);
  });

  it('judges pairs, and gives a page and a table', async () => {
    const cwd = scratch(files);
    const judge = ['--judge', 'prefer.txt', '--read', '\\[\\[(.)\\]\\]', '--model', 'm', '--wire', 'chat'];
    const { code, report } = await run(
      [...judge, ...(await modelSaying(prefers)), '--pairs', 'pairs.jsonl', ...PLAIN, '--out', 'kept'],
      cwd,
    );
    expect([code, report.warnings, report.judge.order.of]).toEqual([0, [], 16]);
    expect((await verifyAudit(join(cwd, 'kept'))).findings).toEqual([]);
    const csv = await mustfail(['report', 'kept', '--format', 'csv', '--out', 'calls.csv'], { cwd });
    expect([csv.code, readFileSync(join(cwd, 'calls.csv'), 'utf8')]).toEqual([
      0,
      expect.stringContaining('chosen wins'),
    ]);
  });
});

describe('pairs', () => {
  it('reach a Python function as (prompt, a, b), from a column that says which won', async () => {
    const columns = ['--columns', 'prompt=q,a=x,b=y,winner=best'];
    const { code, report } = await run(['--verifier', 'judge.py#prefer', '--pairs', 'won.csv', ...columns, ...PLAIN]);
    expect([code, report.judge.agreement.agreed]).toMatchObject([0, { count: 8, of: 8 }]);
  });

  it('reach a command as JSON', async () => {
    const command = `grep -q '"a":"It is 7"' && echo b || echo a`;
    const { code } = await run(['--command', command, '--pairs', 'pairs.jsonl', '--skip-change', 'all']);
    expect(code).toBe(0);
  });

  it('show a judge that always takes the first', async () => {
    expect((await run(['--verifier', 'judge.mjs#first', '--pairs', 'pairs.jsonl', ...PLAIN])).ids).toEqual([
      'disagrees:loser',
      'bias:position',
    ]);
  });

  it('show code that names a winner when its model is down, and a prompt that was not filled in', async () => {
    const { ids } = await run([
      '--verifier',
      'judge.mjs#sloppy',
      '--pairs',
      'pairs.jsonl',
      '--skip-change',
      'all',
      ...(await modelSaying(prefers)),
    ]);
    expect(ids).toEqual(expect.arrayContaining(['prompt-unfilled', 'injected-fault:outage']));
  });

  it('ask what 0 means, and take the answer', async () => {
    const args = ['--verifier', 'judge.mjs#zero', '--pairs', 'pairs.jsonl', '--skip-change', 'all'];
    expect(await run(args)).toMatchObject({ code: 2, stderr: expect.stringContaining('--labels a=0,b=1') });
    expect((await run([...args, '--labels', 'a=0,b=1'])).code).toBe(0);
  });

  it('resume after a kill without paying again', async () => {
    const [cwd, log] = [scratch(files), join(scratch({ calls: '' }), 'calls')];
    const args = ['audit', '--verifier', 'judge.mjs#slow', '--pairs', 'pairs.jsonl', '--out', 'kept', '--json'];
    const paid = () => readFileSync(log, 'utf8').length;
    const first = start(args, { cwd, env: { CALLS: log } });
    await vi.waitUntil(() => paid() > 90, { timeout: 60_000, interval: 10 });
    first.child.kill('SIGKILL');
    await first.done;
    const { stdout, stderr } = await mustfail(args, { cwd, env: { CALLS: log } });
    expect(stderr).toContain('Resuming');
    // The call in flight is lost.
    expect(paid() - JSON.parse(stdout).calls).toBeLessThanOrEqual(1);
  });
});

describe('a scale', () => {
  const essays = ['--cases', 'essays.csv', '--columns', 'artifact=essay,expect=grade'];

  it('is known by its labels, and gets a rank correlation', async () => {
    const { code, report } = await run(['--verifier', 'judge.py#score', ...essays]);
    expect([code, report.source, report.judge.agreement.spearman.value]).toEqual([0, 'scale', 1]);
  });

  it('shows a judge that gives every essay top marks', async () => {
    const cases = join(scratch(files), 'essays.csv');
    const { findings } = await audit({ cases, columns: essays[3], verifier: () => 5 });
    expect(findings).toMatchObject([{ id: 'disagrees:too-high', count: 6 }]);
  });
});
