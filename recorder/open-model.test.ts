import { appendFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { claimFolder } from '../harness/evidence/folder.js';
import { root, scratch } from '../test/cli.js';
import { findEndpoint } from './endpoint.js';
import { modelAt, openModel, watchModels } from './open-model.js';
import { readRecording } from './recording.js';
import { json, say, serve } from './testing/endpoint.js';

const question = { system: 'Be brief.', prompt: 'Hello', label: 'judge' };

async function askOnce(options) {
  const out = options.out && claimFolder(options.out, { kind: 'recording' });
  const { connect, close } = await openModel({ ...options, out });
  return connect().model.ask(question).finally(close).finally(out?.release);
}

async function recorded() {
  const out = scratch();
  await askOnce({ script: () => ({ text: 'Hi' }), out });
  return { out, file: join(out, 'recording.jsonl') };
}

test('a model replays with the recorded model, wire format and prices, and no endpoint', async () => {
  const reply = {
    type: 'message',
    content: [{ type: 'text', text: 'Hi' }],
    usage: { input_tokens: 2, output_tokens: 1 },
  };
  const { url, stop } = await serve((response, request) =>
    json(response, request.url === '/v1/messages' ? 200 : 404, reply),
  );
  const out = scratch();
  const call = await askOnce({ name: 'm', endpoint: { baseUrl: url }, out, prices: { m: { input: 1, output: 2 } } });
  await stop();
  expect(call).toMatchObject({ label: 'judge', reply: { text: 'Hi' }, cost: 4e-6 });
  expect(await askOnce({ replay: out })).toEqual(call);
});

test('to name no model is a usage error', async () => {
  await expect(openModel({})).rejects.toMatchObject({ code: 'usage' });
});

function setVariables(values) {
  for (const name of ['OPENAI_API_KEY', 'ANTHROPIC_API_KEY', 'OPENAI_BASE_URL', 'ANTHROPIC_BASE_URL']) {
    vi.stubEnv(name, values[name]);
  }
}
afterEach(() => vi.unstubAllEnvs());

const gateway = { OPENAI_BASE_URL: 'http://127.0.0.1:1/v1', OPENAI_API_KEY: 'gateway' };
const atGateway = (keys) => ({ baseUrl: gateway.OPENAI_BASE_URL, keys });

test.each([
  [{ name: 'm' }, gateway, atGateway({ openai: 'gateway' })],
  [{ name: 'claude-5' }, gateway, atGateway({ openai: 'gateway' })],
  [{ name: 'm' }, { ...gateway, ANTHROPIC_API_KEY: 'hosted' }, atGateway({ openai: 'gateway' })],
  [{ name: 'claude-5' }, { ...gateway, ANTHROPIC_API_KEY: 'hosted' }, { keys: { anthropic: 'hosted' } }],
  [{ name: 'claude-5', apiKey: 'own' }, gateway, atGateway({ openai: 'own', anthropic: 'own' })],
  [{ name: 'claude-5', apiKey: 'sk-ant-1' }, gateway, { keys: { anthropic: 'sk-ant-1' } }],
])('a key goes only to its own server: %j with %j', (address, variables, endpoint) => {
  setVariables(variables);
  expect(findEndpoint(address)).toEqual(endpoint);
});

test('a model that has only a name is called at OPENAI_BASE_URL', async () => {
  const { url, requests } = await serve((response) => say(response, 'Hi'));
  setVariables({ ...gateway, OPENAI_BASE_URL: url });
  // Checked first, so that a fault here cannot send a request off this machine.
  expect(findEndpoint({ name: 'm' }).baseUrl).toBe(url);
  expect((await modelAt({ name: 'm' }).ask(question)).reply.text).toBe('Hi');
  expect(requests.at(-1).headers.authorization).toBe('Bearer gateway');
});

test('each of two watches at once sees its own calls, and only its own fault', async () => {
  const model = modelAt({ name: 'm', baseUrl: (await serve((response) => say(response, 'Hi'))).url, apiKey: 'key' });
  const [calm, faulty] = [{ exchanges: [] }, { exchanges: [], fault: 'outage' }];
  const twice = async () => (await model.ask(question)) && (await model.ask(question)).reply.stop;
  expect(await Promise.all([watchModels(calm, twice), watchModels(faulty, twice)])).toEqual(['end', 'failed']);
  expect(calm.exchanges.map(({ call, injected }) => [call, injected])).toEqual([
    [1, undefined],
    [2, undefined],
  ]);
  expect(faulty.exchanges.map(({ injected }) => injected)).toEqual(['outage', 'outage']);
});

test('an old recording is never added to or overwritten', async () => {
  const { out, file } = await recorded();
  const before = readFileSync(file);
  await expect(askOnce({ replay: out, out })).rejects.toThrow('already holds recording.jsonl');
  expect(readFileSync(file)).toEqual(before);
});

test('half a last line, a BOM and CRLF lose no finished call', async () => {
  const { out, file } = await recorded();
  const copy = scratch({ 'recording.jsonl': `\uFEFF${readFileSync(file, 'utf8').replaceAll('\n', '\r\n')}{"call":2,` });
  expect(readRecording(copy)).toEqual(readRecording(out));
});

test.each([
  ['{"call":\n', 'recording.jsonl:3 is not JSON'],
  ['{"call":2}\n', 'recording.jsonl:3 is not a valid exchange'],
])('the damaged line %j is named', async (line, message) => {
  const { out, file } = await recorded();
  appendFileSync(file, line);
  expect(() => readRecording(out)).toThrow(message);
});

test.each([
  [{}, 'there is no such file'],
  [{ 'recording.jsonl': '' }, 'is empty'],
  [{ 'recording.jsonl': '{"format":99}\n' }, 'Upgrade mustfail'],
])('the folder %j is refused', (files, message) => {
  expect(() => readRecording(scratch(files))).toThrow(message);
});

test('the sample of format 2 replays with its model and parameters, whatever else it holds', async () => {
  const { connect, close } = await openModel({ replay: join(root, 'test/formats/2/recording') });
  const { request, reply } = await connect().model.ask({ prompt: 'Hi' }).finally(close);
  expect([request.model, reply.text]).toEqual(['my-model', 'Hello.']);
});
