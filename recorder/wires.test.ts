import { expect, test } from 'vitest';
import { json, say, serve } from './testing/endpoint.js';
import { spokenWires } from './wires.js';

const refuse = (status) => (response) => json(response, status, { error: { message: 'No' } }, { 'retry-after': '0' });
const generate = (response) => say(response, 'Hi');
const notFound = (response) => response.writeHead(404).end();
const byPath =
  (chat, messages) =>
  (response, { url }) =>
    (url === '/v1/messages' ? messages : chat)(response);
const wiresOf = async (answer) => spokenWires({ baseUrl: (await serve(answer)).url }, 'm');

test.each([
  ['validates both', refuse(400), ['chat', 'messages']],
  ['has no messages path', byPath(refuse(422), notFound), ['chat']],
  ['has only a messages path', byPath(notFound, (response) => json(response, 200, { type: 'message' })), ['messages']],
  ['gives a chat reply on any path', generate, ['chat']],
  ['wants another key for messages', byPath(generate, refuse(401)), ['chat']],
  ['is overloaded', refuse(429), ['chat']],
])('an endpoint that %s', async (_, answer, wires) => {
  expect(await wiresOf(answer)).toEqual(wires);
});

test.each([
  ['refuses the key', refuse(401), 'Set OPENAI_API_KEY'],
  ['knows neither path', notFound, 'Check --model and --base-url'],
  ['is a web site', (response) => response.end('<html>'), 'answers neither'],
])('an endpoint that %s is an error', async (_, answer, message) => {
  await expect(wiresOf(answer)).rejects.toMatchObject({ code: 'endpoint', message: expect.stringContaining(message) });
});

test('nothing listening is an error', async () => {
  const { url, stop } = await serve(generate);
  await stop();
  await expect(spokenWires({ baseUrl: url }, 'm')).rejects.toMatchObject({ code: 'endpoint' });
});

test.each([
  [{ openai: 'a' }, 'gpt-5', ['chat', 'responses']],
  [{ anthropic: 'b' }, 'claude-opus-5', ['messages']],
  [{ openai: 'a', anthropic: 'b' }, 'gpt-5', ['chat', 'responses']],
  [{ openai: 'a', anthropic: 'b' }, 'claude-opus-5', ['messages']],
])('with no base URL, the keys %j and the model %s', async (keys, model, wires) => {
  expect(await spokenWires({ keys }, model)).toEqual(wires);
});
