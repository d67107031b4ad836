import { httpVerifier } from 'mustfail';
import { expect, test } from 'vitest';
import { ask, jsonSpec, serve } from './testing/ask.js';

test('the service gets the artifact, the context and the headers', async () => {
  const url = await serve(({ method, body, headers }, response) =>
    response.end(JSON.stringify({ verdict: 'fail', reason: `${method} ${headers.authorization} ${body}` })),
  );
  const verifier = httpVerifier(url, { headers: { Authorization: 'Bearer t' } });
  const { reason } = await ask(verifier, '{"a":1}', { spec: jsonSpec, context: { due: 5 } });
  expect(reason).toBe('POST Bearer t {"artifact":{"a":1},"context":{"due":5}}');
});

test.each([
  [200, 'true', undefined, 'pass'],
  [200, 'fail\n', undefined, 'fail'],
  [200, '', undefined, 'error'],
  [200, '<h1>Sign in</h1>', undefined, 'error'],
  [200, '{"valid":false}', '/valid', 'fail'],
  [422, '{"valid":false}', '/valid', 'fail'],
  [422, 'true', undefined, 'error'],
  [500, 'false', undefined, 'error'],
  [307, 'true', undefined, 'error'],
  [204, '', 'throws', 'pass'],
  [400, 'bad', 'throws', 'fail'],
  [401, 'who?', 'throws', 'error'],
])('status %i with %j, read as %s, is a verdict of %s', async (status, body, verdict, expected) => {
  const url = await serve((request, response) =>
    request.url === '/moved' ? response.end('true') : response.writeHead(status, { location: '/moved' }).end(body),
  );
  expect((await ask(httpVerifier(url, { verdict }))).verdict).toBe(expected);
});

test.each([
  ['hangs', () => undefined, 20, 'timed out'],
  ['hangs up', (_, response) => response.destroy(), 60_000, 'failed'],
  ['floods', (_, response) => response.end(`true${' '.repeat(2 ** 20)}`), 60_000, 'larger than 1 MiB'],
])('a service that %s gives an error without the key in its URL', async (_, answer, timeoutMs, reason) => {
  const result = await ask(httpVerifier(`${await serve(answer)}/?key=secret`), 'a', { timeoutMs });
  expect(result).toEqual({ verdict: 'error', reason: expect.stringContaining(reason) });
  expect(result.reason).not.toContain('secret');
});

test('a URL that is not HTTP, and a mode that a service lacks, are errors', async () => {
  expect(() => httpVerifier('check.ts')).toThrow('must begin with http');
  const url = await serve(() => undefined);
  expect(() => httpVerifier(url, { verdict: 'exit' })).toThrow('Only a command');
});

test('a key that the service quotes is left out of the reason', async () => {
  const url = await serve(({ headers }, response) => response.writeHead(401).end(`Unknown: ${headers.authorization}`));
  const { reason } = await ask(httpVerifier(url, { headers: { Authorization: 'Bearer not-for-evidence' } }), 'text');
  expect(reason).toContain('Unknown: Bearer [redacted-key]');
});
