import { appendFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratch } from '../test/cli.js';
import { readRecording } from './recording.js';
import { openSession } from './session.js';
import { json, serve } from './testing/endpoint.js';

const question = { system: 'Be brief.', prompt: 'Hello', label: 'judge' };

async function askOnce(options) {
  const session = await openSession(options);
  return session.model.ask(question).finally(session.close);
}

async function recorded() {
  const out = scratch();
  await askOnce({ script: () => ({ text: 'Hi' }), out });
  return { out, file: join(out, 'recording.jsonl') };
}

test('a session replays with the recorded model, wire format and prices, and no endpoint', async () => {
  const reply = {
    type: 'message',
    content: [{ type: 'text', text: 'Hi' }],
    usage: { input_tokens: 2, output_tokens: 1 },
  };
  const { url, stop } = await serve((response, request) =>
    json(response, request.url === '/v1/messages' ? 200 : 404, reply),
  );
  const out = scratch();
  const call = await askOnce({ model: 'm', endpoint: { baseUrl: url }, out, prices: { m: { input: 1, output: 2 } } });
  await stop();
  expect(call).toMatchObject({ label: 'judge', reply: { text: 'Hi' }, cost: 4e-6 });
  expect(await askOnce({ replay: out })).toEqual(call);
});

test('a session with no model is a usage error', async () => {
  await expect(openSession({ model: 'm' })).rejects.toMatchObject({ code: 'usage' });
});

test('an old recording is never added to or overwritten', async () => {
  const { out, file } = await recorded();
  const before = readFileSync(file);
  await expect(openSession({ replay: out, out })).rejects.toThrow('already holds a recording');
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
  [{ 'recording.jsonl': '{"format":2}\n' }, 'Upgrade mustfail'],
])('the folder %j is refused', (files, message) => {
  expect(() => readRecording(scratch(files))).toThrow(message);
});
