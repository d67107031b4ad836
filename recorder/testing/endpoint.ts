import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { startRecorder } from '../recorder.js';

export const KEY = 'sk-real-0123456789/abcdef';
export const SSE = { 'content-type': 'text/event-stream' };

export const completion = (message, rest = {}) => ({
  id: 'chatcmpl-1',
  object: 'chat.completion',
  choices: [{ index: 0, message: { role: 'assistant', ...message }, finish_reason: 'stop' }],
  usage: { prompt_tokens: 10, completion_tokens: 5 },
  ...rest,
});
export const data = (value) => `data: ${JSON.stringify(value)}\n\n`;
export const chunk = (delta, finish_reason = null) => data({ choices: [{ index: 0, delta, finish_reason }] });

export function json(response, status, value, headers = {}) {
  response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(value));
}

export const say = (response, content) => json(response, 200, completion({ content }));

/** A loopback server that lives as long as the test. `answer(response, request, count)` counts from 1. */
export async function serve(answer) {
  const requests = [];
  const server = createServer(async (incoming, response) => {
    const received = { url: incoming.url, headers: incoming.headers, body: await text(incoming), at: Date.now() };
    answer(response, received, requests.push(received));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const stop = () => {
    server.closeAllConnections();
    return new Promise((resolve) => server.close(resolve));
  };
  onTestFinished(stop);
  return { url: `http://127.0.0.1:${server.address().port}`, server, requests, stop };
}

export async function recorderFor(options) {
  const recorder = await startRecorder(options);
  onTestFinished(() => recorder.close());
  return recorder;
}

/** An endpoint, a recorder in front of it that holds `KEY`, and one channel. */
export async function rig(answer, options = {}) {
  const endpoint = await serve(answer);
  const recorder = await recorderFor({ endpoint: { baseUrl: endpoint.url, keys: { openai: KEY } }, ...options });
  return { ...endpoint, recorder, channel: recorder.open() };
}

const paths = { chat: '/chat/completions', responses: '/responses', messages: '/v1/messages' };

/** Resolves with the reply once its headers arrive. Unlike `fetch`, this keeps what came before a broken connection. */
export function begin(channel, body = {}, { wire = 'chat', headers = {} } = {}) {
  const sent = request(channel.baseUrls[wire] + paths[wire], {
    method: 'POST',
    headers: { authorization: `Bearer ${channel.token}`, ...headers },
  }).end(typeof body === 'string' ? body : JSON.stringify(body));
  return new Promise((resolve, reject) => sent.on('error', reject).on('response', (reply) => resolve(collect(reply))));
}

function collect(reply) {
  const chunks = [];
  reply.on('data', (bytes) => chunks.push(bytes));
  const ended = new Promise((resolve) => reply.on('close', resolve));
  return { reply, ended, received: () => Buffer.concat(chunks) };
}

/** All that a client sees of a call. `whole` is false if the connection broke before the body's end. */
export async function post(channel, body, options) {
  const { reply, ended, received } = await begin(channel, body, options);
  await ended;
  const bytes = received();
  return { status: reply.statusCode, headers: reply.headers, bytes, text: `${bytes}`, whole: reply.complete };
}
