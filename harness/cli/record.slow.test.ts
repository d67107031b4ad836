import { execFile } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, onTestFinished, test, vi } from 'vitest';
import { readRecording } from '../../recorder/recording.js';
import { json, KEY, post, say, serve } from '../../recorder/testing/endpoint.js';
import { bin, mustfail, root, scratch, start } from '../../test/cli.js';

/** Sends each argument as a prompt, prints each reply, and carries on whatever happens. */
const agent = `
const { OPENAI_BASE_URL, OPENAI_API_KEY, CODE } = process.env;
for (const prompt of process.argv.slice(2)) {
  const content = prompt === 'huge' ? 'x'.repeat(2 ** 25) : prompt;
  await fetch(OPENAI_BASE_URL + '/chat/completions', {
    method: 'POST',
    headers: { authorization: 'Bearer ' + OPENAI_API_KEY },
    body: JSON.stringify({ model: 'gpt-4o', messages: [{ role: 'user', content }] }),
  }).then((response) => response.text()).then(console.log, () => {});
}
console.log(OPENAI_API_KEY.slice(0, 8));
process.exitCode = Number(CODE ?? 0);`;

const run = (...prompts) => ['--', process.execPath, 'agent.mjs', ...prompts];

async function setUp() {
  const endpoint = await serve((response, _, count) => say(response, `answer ${count}`));
  const cwd = scratch({ 'agent.mjs': agent, '.env': `OPENAI_API_KEY=${KEY}` });
  return { ...endpoint, cwd, record: ['record', '--base-url', endpoint.url, '--out', 'calls'] };
}

test('records an agent that never holds the key, returns its exit code, and replays it with the endpoint stopped', async () => {
  const { cwd, record, requests, stop } = await setUp();
  const live = await mustfail([...record, ...run('a', '--json')], { cwd, env: { CODE: '7', OPENAI_API_KEY: KEY } });
  expect(live.code).toBe(7);
  expect(live.stdout).toMatch(/answer 1.*answer 2.*\nmustfail\n$/s);
  expect(live.stderr).toMatchInlineSnapshot(`
    "Recorded to calls
      calls    2 (0 failed, 0 refused)
      cut off  0 (0 at the output cap)
      tokens   20 in (0 cached), 10 out (0 reasoning)
      cost     $0.00015
    "
  `);
  expect(requests[0].headers.authorization).toBe(`Bearer ${KEY}`);
  expect(readFileSync(join(cwd, 'calls/recording.jsonl'), 'utf8')).not.toMatch(/sk-real|mustfail-/);

  await stop();
  const replayed = await mustfail(['record', '--replay', 'calls', ...run('a', '--json')], { cwd });
  expect(replayed).toMatchObject({ code: 0, stdout: live.stdout, stderr: expect.stringContaining('Replayed 2 of 2') });
  const differing = await mustfail(['record', '--replay', 'calls', '--json', ...run('a', 'b')], { cwd });
  expect(differing).toMatchObject({ code: 3, stderr: expect.stringContaining('received: "b"') });
  expect(JSON.parse(differing.stdout)).toMatchObject({ calls: 1, tokens: { input: 10, output: 5 }, cost: 0.000075 });
});

test('records and replays embeddings, the list of models and --param, and counts what it does not forward', async () => {
  const { url, requests, stop } = await serve((response, request) => {
    if (request.url === '/v1/chat/completions') say(response, 'Hi');
    else if (request.url === '/v1/models') json(response, 200, { data: [{ id: 'gpt-4o' }] });
    else json(response, 200, { data: [{ embedding: [0.5] }], usage: { prompt_tokens: 1000 } });
  });
  const source = `
    const { OpenAI } = await import(${JSON.stringify(join(root, 'node_modules/openai/index.mjs'))});
    const client = new OpenAI({ maxRetries: 0 });
    console.log((await client.models.list()).data[0].id);
    console.log((await client.embeddings.create({ model: 'e', input: 'a', encoding_format: 'float' })).data[0].embedding);
    console.log((await client.chat.completions.create({ model: 'gpt-4o', messages: [] })).choices[0].message.content);
    await client.files.list().catch(({ status }) => console.log(status));`;
  const cwd = scratch({ 'agent.mjs': source, 'prices.json': '{"e": {"input": 1, "output": 0}}' });
  const flags = ['--base-url', url, '--param', 'temperature=0', '--prices', 'prices.json', '--out', 'calls'];
  const live = await mustfail(['record', ...flags, ...run()], { cwd });
  expect(live.stdout).toBe('gpt-4o\n[ 0.5 ]\nHi\n404\n');
  expect(live.stderr).toMatch(/calls {4}4 \(1 failed.*not sent 1 to GET \/v1\/files.*1,010 in.*\$0\.001075/s);
  expect(requests.map(({ body }) => body.includes('"temperature":0'))).toEqual([false, false, true]);

  await stop();
  const replayed = await mustfail(['record', '--replay', 'calls', ...run()], { cwd });
  expect(replayed).toMatchObject({ code: 0, stdout: live.stdout, stderr: expect.stringContaining('Replayed 3 of 3') });
  expect((await mustfail(['verify', 'calls'], { cwd })).code).toBe(0);
});

test('serves until stopped, and turns a second command on its folder away', async () => {
  const { cwd, record } = await setUp();
  const { child, output, done } = start(record, { cwd });
  onTestFinished(() => child.kill('SIGKILL'));
  const [, chat, token] = await vi.waitUntil(
    () => /OPENAI_BASE_URL=(\S+) OPENAI_API_KEY=(\S+)\n/.exec(output.stderr),
    60_000,
  );
  const second = await mustfail([...record, ...run('a')], { cwd });
  expect(second).toMatchObject({ code: 2, stdout: '', stderr: expect.stringContaining('another command') });
  await post({ baseUrls: { chat }, token }, { model: 'local' });
  expect(readRecording(join(cwd, 'calls')).exchanges).toHaveLength(1);
  child.kill('SIGINT');
  expect(await done).toMatchObject({ code: 0, stdout: expect.stringContaining('unpriced') });
});

test('a body past the limit is an error, and the calls around it are kept', async () => {
  const { cwd, record } = await setUp();
  const result = await mustfail([...record, ...run('a', 'huge', 'b')], { cwd });
  expect(result).toMatchObject({
    code: 3,
    stderr: expect.stringContaining('error: The request is past the limit of 32 MiB'),
  });
  const { exchanges } = readRecording(join(cwd, 'calls'));
  expect(exchanges.map(({ failure }) => failure?.kind)).toEqual([undefined, 'too_large', undefined]);
});

test('a full disk is an error that stops further calls and leaves the recording readable', async () => {
  const { cwd, record, requests } = await setUp();
  // A limit on file size makes the kernel refuse a write part-way, as a full disk does.
  const args = [
    '-c',
    'ulimit -f 8; exec "$@"',
    'sh',
    process.execPath,
    bin,
    ...record,
    ...run('a', 'x'.repeat(9000), 'b'),
  ];
  await expect(promisify(execFile)('sh', args, { cwd })).rejects.toMatchObject({
    code: 3,
    stderr: expect.stringContaining('the disk is full'),
  });
  expect(readFileSync(join(cwd, 'calls/recording.jsonl'), 'utf8')).toMatch(/^(\{.*\}\n){2}$/);
  expect(requests).toHaveLength(2);
});

test('passes SIGTERM on to the agent', async () => {
  const { cwd, record } = await setUp();
  const { child, output, done } = start([...record, '--', 'sh', '-c', 'echo up; exec sleep 100'], { cwd });
  await vi.waitUntil(() => output.stdout, 60_000);
  child.kill('SIGTERM');
  expect(await done).toMatchObject({ code: 143, stderr: expect.stringContaining('No model call was recorded') });
});

test('a program that does not exist is a usage error that leaves no folder behind', async () => {
  const { cwd, record } = await setUp();
  const result = await mustfail([...record, '--', 'python agent.py'], { cwd });
  expect(result).toMatchObject({ code: 2, stderr: expect.stringContaining('separate words') });
  expect(readdirSync(cwd)).not.toContain('calls');
});
