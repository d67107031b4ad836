import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { defineSpec } from 'mustfail';
import { onTestFinished } from 'vitest';
import { callVerifier } from '../call.js';

const textSpec = defineSpec({
  id: 'text',
  clauses: [{ id: 'a', contains: 'a' }],
  examples: [{ artifact: 'a' }],
});
export const jsonSpec = defineSpec({
  id: 'json',
  clauses: [{ id: 'a', at: '/a', equals: 1 }],
  examples: [{ artifact: { a: 1 } }],
});

export const ask = (verifier, bytes = 'a', { spec = textSpec, context = {}, timeoutMs = 60_000 } = {}) =>
  callVerifier(verifier, spec, bytes, context, timeoutMs);

/** A server on loopback for one test. `answer` gets the request with its body, and the response. */
export async function serve(answer) {
  const server = createServer(async (request, response) =>
    answer(Object.assign(request, { body: await text(request) }), response),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}
