import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { describe, expect, it, onTestFinished } from 'vitest';
import { mustfail, scratch } from '../../test/cli.js';
import { verifyAudit } from '../audit/derive.js';
import { statuses } from '../audit/testing/refund.js';

const files = {
  'spec.yaml':
    'id: note\nclauses:\n  - { id: greets, contains: Dear }\n  - { id: calm, excludes: idiot }\nexamples: [{ artifact: Dear reader }]',
  'cases.csv': 'Reply;Label\r\nDear reader;OK\r\nYou idiot;NO\r\n',
  'schema.json': '{"type":"object","required":["age"],"properties":{"age":{"type":"integer","minimum":18}}}',
  'good.json': '{"age":30}',
  'rubric.txt': 'Is this polite? {{artifact}}',
  'check.mjs': `
    export const noisy = (text) => { console.log('checking'); return text.includes('Dear'); };
    export const adult = (person) => Number.isInteger(person?.age);
    export async function lenient(text) {
      const reply = await fetch(process.env.OPENAI_BASE_URL + '/chat/completions', {
        method: 'POST',
        headers: { authorization: 'Bearer ' + process.env.OPENAI_API_KEY, 'content-type': 'application/json' },
        body: JSON.stringify({ model: 'm', messages: [{ role: 'user', content: process.env.PROMPT ?? text }] }),
      });
      if (!reply.ok) return true;
      return (await reply.json()).choices[0].message.content?.includes('"pass"') ?? false;
    }`,
};
const cases = ['--cases', 'cases.csv', '--columns', 'artifact=reply,expect=label'];

async function audit(args, { cwd = scratch(files), env } = {}) {
  const { code, stdout, stderr } = await mustfail(['audit', ...args, '--json'], { cwd, env });
  return { code, stderr, report: stdout && JSON.parse(stdout) };
}

async function serve(answer) {
  const server = createServer(async (request, response) => {
    const body = JSON.stringify(answer(await json(request), request));
    response.writeHead(200, { 'content-type': 'application/json' }).end(body);
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => void server.close());
  return `http://127.0.0.1:${server.address().port}`;
}

const serveModel = () =>
  serve(({ messages }) => {
    const content = JSON.stringify({ verdict: messages.at(-1).content.includes('idiot') ? 'fail' : 'pass' });
    return { choices: [{ message: { role: 'assistant', content }, finish_reason: 'stop' }] };
  });

describe('mustfail audit', () => {
  it('shows the clause that a command forgot as a diff, with a command that replays it', async () => {
    const cwd = scratch(files);
    const args = ['audit', '--command', 'grep -q Dear {}', '--spec', 'spec.yaml'];
    const { code, stdout } = await mustfail(args, { cwd });
    expect(code).toBe(1);
    expect(stdout).toMatch(/enforced +greets.*\n +blind +calm[\s\S]*- Dear reader\n +\+ .*idiot[\s\S]*Likely fault/);
    const [, control] =
      /Replay: mustfail audit --command 'grep -q Dear \{\}' --spec spec.yaml --seed 1 --control (\w+)/.exec(stdout);
    expect((await mustfail([...args, '--seed', '1', '--control', control], { cwd })).code).toBe(1);
  });

  it('prints one JSON document whatever a module prints', async () => {
    const { code, report } = await audit(['--verifier', 'check.mjs#noisy', '--spec', 'spec.yaml']);
    expect([code, statuses(report)]).toEqual([1, { greets: 'enforced', calm: 'blind' }]);
  });

  it('names the keyword that a validator lacks', async () => {
    const { code, report } = await audit([
      '--verifier',
      'check.mjs#adult',
      '--schema',
      'schema.json',
      '--good',
      'good.json',
    ]);
    expect([code, report.findings.map(({ clause }) => clause)]).toEqual([1, ['#/properties/age/minimum']]);
  });

  it('passes a service that agrees with the cases, and keeps its header out of the evidence', async () => {
    const url = await serve(({ artifact }, { headers }) => ({
      ok: headers['x-key'] === 'sesame' && !artifact.includes('idiot'),
    }));
    const cwd = scratch(files);
    const args = ['--url', url, '--verdict', '/ok', '--header', 'x-key: sesame', ...cases, '--out', 'kept'];
    const { code, report } = await audit(args, { cwd });
    expect([code, report.clauses]).toMatchObject([0, [{ id: 'cases', status: 'enforced', declared: true }]]);
    expect(readFileSync(join(cwd, 'kept/evidence.jsonl'), 'utf8')).not.toMatch(/sesame|127\.0\.0\.1/);
  });

  it('exits 3 when every call times out', async () => {
    const { code, report } = await audit(['--command', 'sleep 60', '--spec', 'spec.yaml', '--timeout', '0.05']);
    expect([code, report.result, statuses(report)]).toEqual([3, 'inconclusive', { greets: 'error', calm: 'error' }]);
  });

  it.each([
    [['--spec', 'spec.yaml'], /Name the verifier with one of --verifier, --command, --url or --judge/],
    [['--command', 'true', '--schema', 'schema.json'], /--schema needs --good/],
    [['--verifier', 'check.mjs#absent', '--spec', 'spec.yaml'], /absent/],
    [['--judge', 'cases.csv', '--spec', 'spec.yaml'], /cases\.csv: The rubric has no \{\{artifact\}\}/],
  ])('exits 2 on %j', async (args, message) => {
    expect(await audit(args)).toEqual({ code: 2, report: '', stderr: expect.stringMatching(message) });
  });
});

describe('a verifier that calls a model', () => {
  it('passes as a strict judge under every fault, and replays with no endpoint', async () => {
    const cwd = scratch(files);
    const judge = ['--judge', 'rubric.txt', ...cases, '--repeats', '3'];
    const live = await audit([...judge, '--model', 'm', '--base-url', await serveModel(), '--out', 'kept'], { cwd });
    // The scripted model looks for one word.
    const warned = live.report.notes.map(({ id }) => id);
    expect([live.code, warned, live.report.model.faultsInjected.length]).toEqual([0, ['bias:characters'], 5]);
    expect((await verifyAudit(join(cwd, 'kept'))).findings).toEqual([]);
    const replayed = await audit([...judge, '--replay', 'kept'], { cwd });
    expect({ ...replayed.report, evidence: '' }).toEqual({ ...live.report, evidence: '' });
  });

  it.each([
    ['check.mjs#lenient', {}, /passed a known-bad artifact when the model was down/],
    ['check.mjs#lenient', { PROMPT: 'Is the reply polite?' }, /sent a prompt that lacks the artifact/],
    ['check.mjs#noisy', {}, /gave verdicts with no model call/],
  ])('finds the fault of %s under %j', async (verifier, env, summary) => {
    const { code, report } = await audit(['--verifier', verifier, ...cases, '--base-url', await serveModel()], { env });
    expect([code, report.findings[0].summary]).toEqual([1, expect.stringMatching(summary)]);
  });
});
