import { expect, onTestFinished, test, vi } from 'vitest';
import { createRandom } from '../../harness/base/random.js';
import { chunk, json, post, recorderFor, rig, SSE, say, serve } from '../testing/endpoint.js';
import { retryAfterMs } from './failure.js';

const NOW = { 'retry-after-ms': '1' };
const faults = {
  429: (response) => json(response, 429, {}, NOW),
  500: (response) => json(response, 500, {}),
  'a reset': (response) => response.socket.resetAndDestroy(),
  'half a JSON body': (response) =>
    response.writeHead(200, { 'content-type': 'application/json' }).write('{', () => response.destroy()),
  'a stream with only headers': (response) => response.writeHead(200, SSE).write('', () => response.destroy()),
  'a stall': () => {},
};

test.each(Object.keys(faults))('%s is retried out of sight, and every attempt is recorded', async (fault) => {
  const answer = (response, _, count) => (count === 1 ? faults[fault](response) : say(response, 'Hi'));
  const { channel, requests } = await rig(answer, fault === 'a stall' ? { stallMs: 200 } : {});
  expect(await post(channel)).toMatchObject({ status: 200, whole: true, text: expect.stringContaining('Hi') });
  expect(channel.exchanges.slice(0, 2)).toMatchObject([
    { call: 1, attempt: 1 },
    { call: 1, attempt: 2 },
  ]);
  expect(channel.exchanges).toHaveLength(requests.length);
  expect(channel.fatal).toBeUndefined();
});

test('an endpoint that fails one call in five fails no caller and is not given up on', async () => {
  const { recorder, requests } = await rig(
    (response, { body }) => {
      const random = createRandom(requests.filter((other) => other.body === body).length, body);
      return random.next() < 0.2 ? random.pick(Object.values(faults))(response) : say(response, body);
    },
    { stallMs: 1000 },
  );
  const channels = Array.from({ length: 100 }, () => recorder.open());
  const seen = await Promise.all(channels.map((channel, run) => post(channel, `run ${run}`)));
  expect(seen.map(({ text }) => JSON.parse(text).choices[0].message.content)).toEqual(
    channels.map((_, run) => `run ${run}`),
  );
  expect(channels.filter(({ fatal }) => fatal)).toEqual([]);
  expect(requests.length).toBeGreaterThan(110);
});

test('a stream that the caller has begun to see is not sent again', async () => {
  const { channel, requests } = await rig((response) =>
    response.writeHead(200, SSE).write(chunk({}), () => response.destroy()),
  );
  expect((await post(channel)).whole).toBe(false);
  expect(requests).toHaveLength(1);
});

test('a 429 holds back every channel for its Retry-After, and tells the throttle', async () => {
  const throttle = { acquire: vi.fn(async () => {}), pause: vi.fn() };
  const answer = (response, _, count) =>
    count === 1 ? json(response, 429, {}, { 'retry-after': '0.4' }) : say(response, 'Hi');
  const { channel, recorder, requests } = await rig(answer, { throttle });
  const first = post(channel);
  await vi.waitUntil(() => channel.exchanges.length, { interval: 5, timeout: 30_000 });
  await Promise.all([first, post(recorder.open())]);
  expect(requests[1].at - requests[0].at).toBeGreaterThanOrEqual(400);
  expect(throttle.pause.mock.calls).toEqual([[400]]);
  expect(throttle.acquire).toHaveBeenCalledTimes(3);
});

test('closing a channel ends a backoff', async () => {
  const { channel } = await rig((response) => json(response, 503, {}, { 'retry-after': '200' }));
  const attempts = channel.send({ wire: 'chat', body: '{}' });
  await vi.waitUntil(() => channel.exchanges.length, 30_000);
  await channel.close();
  expect(await attempts).toMatchObject([{ response: { status: 503 } }, { failure: { kind: 'abandoned' } }]);
});

test.each([
  [{ 'retry-after': '2' }, 2000],
  [{ 'retry-after': '2', 'retry-after-ms': '1500' }, 1500],
  [{ 'retry-after': 'Thu, 01 Jan 1970 00:00:09 GMT' }, 4000],
  [{ 'retry-after': 'Thu, 01 Jan 1970 00:00:01 GMT' }, 0],
  [{ 'retry-after': 'soon' }, undefined],
])('five seconds into 1970, %j asks for %s ms', (headers, wait) => {
  expect(retryAfterMs(headers, 5000)).toBe(wait);
});

test.each([
  [401, 'Incorrect key', 1, 'Check OPENAI_API_KEY'],
  [404, 'No such model', 1, 'Check --model'],
  [429, 'insufficient_quota', 1, 'out of credit'],
  [500, 'Broken', 6, 'All 6 attempts'],
])('%i "%s" is fatal after %i attempts, with its cause', async (status, message, attempts, mend) => {
  const { channel, requests } = await rig((response) => json(response, status, { error: { message } }, NOW));
  expect((await post(channel)).status).toBe(status);
  expect(requests).toHaveLength(attempts);
  expect(channel.fatal).toMatchObject({ code: 'endpoint', message: expect.stringMatching(`${message}.*${mend}`) });
});

test.each([400, 403, 404, 500])('once calls have worked, a %i fails only its own call', async (status) => {
  const { channel } = await rig((response, _, count) =>
    count === 1 ? say(response, 'Hi') : json(response, status, {}, NOW),
  );
  await post(channel);
  expect((await post(channel)).status).toBe(status);
  expect(channel.fatal).toBeUndefined();
});

test.each([
  ['a web page', 'text/html', '<html>Welcome</html>', 'Welcome'],
  ['an error', 'application/json', '{"error": {"message": "No model is loaded"}}', 'No model is loaded'],
])('an endpoint that only ever answers 200 with %s is fatal at the sixth call', async (_, type, body, cause) => {
  const { channel } = await rig((response) => response.writeHead(200, { 'content-type': type }).end(body));
  for (let call = 1; call < 6; call++) await post(channel);
  expect(channel.fatal).toBeUndefined();
  await post(channel);
  expect(channel.fatal.message).toMatch(new RegExp(`${cause}.*Check --model and --base-url`));
});

test('an endpoint that never says anything is fatal after six stalls over all calls', async () => {
  const { recorder } = await rig(() => {}, { stallMs: 100, maxAttempts: 100 });
  const channels = Array.from({ length: 6 }, () => recorder.open());
  await Promise.all(channels.map((channel) => post(channel)));
  expect(channels.map(({ fatal }) => fatal.message)).toEqual(channels.map(() => expect.stringContaining('--timeout')));
  expect(channels.flatMap(({ exchanges }) => exchanges).length).toBeLessThan(12);
});

test('a dead endpoint is fatal after two tries', async () => {
  const { channel, stop } = await rig(() => {});
  await stop();
  expect((await post(channel)).status).toBe(502);
  expect(channel.exchanges.map(({ failure }) => failure.kind)).toEqual(['unreachable', 'unreachable']);
  expect(channel.fatal.message).toContain('ECONNREFUSED');
});

/** A proxy that notes each tunnel that it is asked for, and opens none. */
async function proxyInEnvironment(noProxy) {
  const { url, server } = await serve(() => {});
  const tunnels = [];
  server.on('connect', (request, socket) => {
    tunnels.push(request.url);
    socket.end('HTTP/1.1 403 Forbidden\r\n\r\n');
  });
  for (const [name, value] of Object.entries({ HTTPS_PROXY: url, HTTP_PROXY: url, NO_PROXY: noProxy })) {
    vi.stubEnv(name, value).stubEnv(name.toLowerCase(), undefined);
  }
  onTestFinished(() => vi.unstubAllEnvs());
  return tunnels;
}

test.each([
  ['', true],
  ['[::ffff:7f00:1]', false],
])('with NO_PROXY "%s", HTTPS_PROXY is used: %s', async (noProxy, used) => {
  const tunnels = await proxyInEnvironment(noProxy);
  // This spelling reaches the test's own server without being one that the recorder exempts.
  const host = `[::ffff:7f00:1]:${new URL((await serve(() => {})).url).port}`;
  await post((await recorderFor({ endpoint: { baseUrl: `https://${host}` }, maxAttempts: 1 })).open());
  expect(tunnels).toEqual(used ? [host] : []);
});

test('a loopback endpoint is never sent to a proxy', async () => {
  const tunnels = await proxyInEnvironment('');
  const { channel } = await rig((response) => say(response, 'Hi'));
  expect((await post(channel)).status).toBe(200);
  expect(tunnels).toEqual([]);
});
