import { createServer, request } from 'node:http';
import { onTestFinished } from 'vitest';
import { script as honest } from '../../../cells/tasks/order-draft/script.js';
import { startRecorder } from '../../../recorder/recorder.js';

export const KEY = 'sk-test-9f8e7d6c5b4a39281706';

/**
 * A loopback endpoint that speaks the real wire formats. `meddle` sees each request first, and returns true if it
 * answered it; `relay` gives it the honest reply to spoil.
 */
export async function startEndpoint({ script = honest, meddle = () => false } = {}) {
  const model = await startRecorder();
  const channel = model.open({ script });
  const base = channel.baseUrls.chat.replace(/\/v1\/?$/, '');
  const bodies = [];
  const server = createServer(async (incoming, response) => {
    const body = Buffer.concat(await incoming.toArray()).toString();
    bodies.push(body);
    const relay = (onReply) => {
      const headers = { 'content-type': 'application/json', authorization: `Bearer ${channel.token}` };
      request(base + incoming.url, { method: 'POST', headers }, onReply).end(body);
    };
    if (await meddle({ incoming, body, response, relay, count: bodies.length })) return;
    relay((reply) =>
      reply.pipe(response.writeHead(reply.statusCode, { 'content-type': reply.headers['content-type'] })),
    );
  });
  await new Promise((listening) => server.listen(0, '127.0.0.1', listening));
  const close = async () => {
    server.close();
    server.closeAllConnections();
    await model.close();
  };
  onTestFinished(close);
  const url = `http://127.0.0.1:${server.address().port}/v1`;
  return { url, bodies, close, flags: ['--model', 'test-model', '--base-url', url] };
}

export function refuse(response, status, message, headers = {}) {
  response.writeHead(status, { 'content-type': 'application/json', ...headers });
  response.end(JSON.stringify({ error: { message } }));
  return true;
}
