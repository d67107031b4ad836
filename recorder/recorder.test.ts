import { expect, test, vi } from 'vitest';
import { MAX_BODY_BYTES } from './call.js';
import { createModel } from './model.js';
import { readReply } from './read.js';
import { startRecorder } from './recorder.js';
import { begin, chunk, json, KEY, post, recorderFor, rig, SSE, say, serve } from './testing/endpoint.js';

const ok = (response) => say(response, 'Hi');

test("a slow stream's first chunk arrives before its second is sent", async () => {
  let upstream;
  const { channel } = await rig((response) => {
    upstream = response.writeHead(200, { ...SSE, 'x-ratelimit-remaining': '9' });
    upstream.write(chunk({ content: 'A' }));
  });
  const { reply, ended, received } = await begin(channel);
  await vi.waitUntil(() => `${received()}` === chunk({ content: 'A' }), 30_000);
  expect(reply.headers['x-ratelimit-remaining']).toBe('9');
  upstream.end(chunk({ content: 'B' }, 'stop'));
  await ended;
  expect(channel.exchanges.map(readReply)).toMatchObject([{ text: 'AB', stop: 'end' }]);
});

test('concurrent calls land in their own channels', async () => {
  const { recorder } = await rig((response, { body }, count) => setTimeout(say, 20 - count, response, body));
  const channels = [recorder.open(), recorder.open()];
  await Promise.all(channels.flatMap((channel, run) => [1, 2, 3, 4].map((turn) => post(channel, `${run}.${turn}`))));
  for (const [run, { exchanges }] of channels.entries()) {
    expect(exchanges.map((one) => readReply(one).text).sort()).toEqual([1, 2, 3, 4].map((turn) => `${run}.${turn}`));
    expect(exchanges.map(({ call }) => call).sort()).toEqual([1, 2, 3, 4]);
  }
});

test("the token is swapped for the key of the wire format's maker, and for no other", async () => {
  const { channel, requests } = await rig(ok);
  await post(channel, {}, { headers: { cookie: 'a=b', 'x-mustfail-label': '../judge', 'openai-project': 'p' } });
  await post(channel, {}, { wire: 'messages' });
  expect(requests[0].headers).toMatchObject({ authorization: `Bearer ${KEY}`, 'openai-project': 'p' });
  expect(JSON.stringify(requests)).not.toMatch(/mustfail|cookie/);
  expect(JSON.stringify(requests[1])).not.toContain(KEY);
  expect(channel.exchanges[0].label).toBe('../judge');
});

test('nothing is forwarded without a live token, or to any other path', async () => {
  const { channel, recorder, requests } = await rig(ok);
  const closed = recorder.open();
  await closed.close();
  expect((await post(closed)).status).toBe(401);
  expect((await post({ ...channel, token: 'other' })).status).toBe(401);
  const headers = { authorization: `Bearer ${channel.token}` };
  expect((await fetch(`${channel.baseUrls.chat}/files`, { method: 'POST', headers })).status).toBe(404);
  expect((await fetch(`${channel.baseUrls.chat}/responses`, { headers })).status).toBe(404);
  expect(requests).toEqual([]);
});

test('a guest is forwarded with its own key, which is redacted too; a web page is no guest', async () => {
  const { recorder, requests } = await rig((response, { headers }) => say(response, headers.authorization));
  const guest = { ...recorder.open({ guests: true }), token: 'sk-the-guests-own' };
  await post(guest);
  expect((await post(guest, {}, { headers: { origin: 'http://localhost' } })).status).toBe(401);
  expect(requests.map(({ headers }) => headers.authorization)).toEqual(['Bearer sk-the-guests-own']);
  expect(readReply(guest.exchanges[0]).text).toBe('Bearer [redacted-key]');
});

test('a redirect is followed by neither the recorder nor its caller', async () => {
  const other = await serve(ok);
  const { channel } = await rig((response) => response.writeHead(307, { location: other.url }).end());
  expect((await post(channel)).status).toBe(307);
  expect(other.requests).toEqual([]);
  expect(channel.fatal.message).toContain(`redirects to ${other.url}`);
});

test('an echoed key reaches no caller, exchange or error', async () => {
  const headers = { 'x-request-id': KEY, 'x-debug': KEY, 'set-cookie': 'session=1' };
  const { channel } = await rig((response, _, count) => {
    if (count === 1) return json(response, 401, { error: { message: `Bad key ${KEY}` } }, headers);
    response.writeHead(200, SSE).write(`data: ${KEY.slice(0, 9)}`);
    setTimeout(() => response.end(`${KEY.slice(9)} ${KEY.replace('/', '\\/')}\n\n`), 20);
  });
  const seen = [await post(channel, { prompt: KEY }), await post(channel)];
  expect(seen[1].text).toBe('data: [redacted-key] [redacted-key]\n\n');
  expect(JSON.stringify([seen, channel.exchanges, channel.fatal.message])).not.toMatch(/sk-real|session=/);
  expect(channel.exchanges).toMatchObject([{ redacted: true }, { redacted: true }]);
});

test.each([
  ['', '/v1/chat/completions'],
  ['/v1/', '/v1/chat/completions'],
  ['/api', '/api/v1/chat/completions'],
  ['/v1beta/openai/', '/v1beta/openai/chat/completions'],
  ['/v1/chat/completions', '/v1/chat/completions'],
  ['/openai/v1?api-version=1', '/openai/v1/chat/completions?api-version=1'],
])('the base URL "%s" leads to %s', async (base, path) => {
  const { url, requests } = await serve(ok);
  await post((await recorderFor({ endpoint: { baseUrl: url + base } })).open());
  expect(requests[0].url).toBe(path);
});

test.each(['hangs up', 'is closed'])(
  'a call whose caller %s is recorded as abandoned and ends upstream',
  async (how) => {
    const ended = vi.fn();
    const { channel } = await rig((response) =>
      response
        .on('close', ended)
        .writeHead(200, SSE)
        .write(chunk({ content: 'A' })),
    );
    const { reply } = await begin(channel);
    await (how === 'hangs up' ? reply.destroy() : channel.close());
    await vi.waitUntil(() => ended.mock.calls.length, 30_000);
    expect(channel.exchanges).toMatchObject([{ failure: { kind: 'abandoned' } }]);
    expect(readReply(channel.exchanges[0])).toMatchObject({ text: 'A', stop: 'cut_off' });
  },
);

test('a question that is aborted, before or after it is sent, resolves as cut off', async () => {
  const controller = new AbortController();
  const { channel, requests } = await rig(() => controller.abort());
  const ask = () => createModel(channel, { name: 'm', wire: 'chat' }).ask({ prompt: 'Hi', signal: controller.signal });
  expect([await ask(), await ask()]).toMatchObject([{ reply: { stop: 'cut_off' } }, { reply: { stop: 'cut_off' } }]);
  expect(requests).toHaveLength(1);
});

test('a body past the limit is refused in either direction, once, and recorded as that', async () => {
  const huge = Buffer.alloc(MAX_BODY_BYTES + 1, 'x');
  const { channel, requests } = await rig((response) => response.writeHead(200, SSE).end(huge));
  expect(await post(channel, `${huge}`)).toMatchObject({ status: 413, text: expect.stringContaining('32 MiB') });
  expect((await post(channel)).whole).toBe(false);
  expect(channel.exchanges.map(({ failure }) => failure.kind)).toEqual(['too_large', 'too_large']);
  expect(requests).toHaveLength(1);
});

test('a reply that cannot be recorded is not delivered, and no further call is paid for', async () => {
  const { recorder, requests } = await rig(ok);
  const channel = recorder.open({
    onExchange() {
      throw new Error('The disk is full.');
    },
  });
  await expect(post(channel)).rejects.toThrow('socket hang up');
  expect((await post(channel)).text).toContain('The disk is full.');
  expect(channel.fatal.message).toBe('The disk is full.');
  expect(requests).toHaveLength(1);
});

test('a port in use and a channel with nothing to answer from are clear errors', async () => {
  const recorder = await recorderFor();
  await expect(startRecorder({ port: recorder.port })).rejects.toThrow('it is in use');
  expect(() => recorder.open()).toThrow('needs a script or a recording');
});
