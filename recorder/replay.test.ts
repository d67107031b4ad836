import { expect, test } from 'vitest';
import { createModel } from './model.js';
import { begin, chunk, json, KEY, post, rig, SSE, say } from './testing/endpoint.js';

const ask = (content) => ({ model: 'm', messages: [{ role: 'user', content }] });
const answerOf = ({ text }) => JSON.parse(text).choices[0].message.content;

/** Records `bodies` against an endpoint that numbers its answers, and opens a replay of them. */
async function replayOf(...bodies) {
  const { channel, recorder, stop } = await rig((response, _, count) => say(response, `answer ${count}`));
  for (const body of bodies) await post(channel, body);
  await stop();
  return recorder.open({ replay: channel.exchanges });
}

test('equal requests get their answers in order, and different ones their own in any order', async () => {
  const replay = await replayOf(ask('a'), ask('b'), ask('a'));
  const answers = [];
  for (const content of 'baa') answers.push(answerOf(await post(replay, ask(content))));
  expect(answers).toEqual(['answer 2', 'answer 1', 'answer 3']);
  expect(replay.fatal).toBeUndefined();
});

test('equal requests with different labels keep their own answers', async () => {
  const { channel, recorder } = await rig((response, _, count) => say(response, `answer ${count}`));
  const askAs = (on, label) => createModel(on, { name: 'm', wire: 'chat' }).ask({ prompt: 'Same', label });
  const recorded = [await askAs(channel, 'first'), await askAs(channel, 'second')];
  const replay = recorder.open({ replay: channel.exchanges });
  expect(await Promise.all([askAs(replay, 'second'), askAs(replay, 'first')])).toEqual(recorded.reverse());
  expect((await askAs(replay, 'first')).reply).toMatchObject({
    stop: 'failed',
    error: expect.stringContaining('has 2 calls'),
  });
});

test('spacing, key order and the spelling of numbers do not matter', async () => {
  const replay = await replayOf('{"a":1,"b":"é"}');
  expect(answerOf(await post(replay, '{ "b": "\\u00e9", "a": 1.0 }'))).toBe('answer 1');
});

test('a request that differs gets the difference, not an answer', async () => {
  const replay = await replayOf(ask('seed 1'));
  const { status, text } = await post(replay, { ...ask('seed 2'), temperature: 0 });
  expect(status).toBe(400);
  expect(text).not.toContain('answer 1');
  expect(replay.fatal.code).toBe('replay');
  expect(replay.fatal.message).toMatchInlineSnapshot(`
    "Call 1 differs from recorded call 1:
      at /messages/0/content
        recorded: "seed 1"
        received: "seed 2"
      at /temperature
        recorded: (absent)
        received: 0
    Send the recorded requests, or record again."
  `);
});

test('a request that held the key matches with any key in its place, and with nothing more', async () => {
  const replay = await replayOf(ask(`use ${KEY} now`));
  expect((await post(replay, ask('use something else now'))).status).toBe(400);
  expect(answerOf(await post(replay, ask(`use ${replay.token} now`)))).toBe('answer 1');
});

test('every attempt is reported again, and the caller sees only the last, with no backoff', async () => {
  const { channel, recorder } = await rig(
    (response, _, count) => (count === 1 ? json(response, 429, {}, { 'retry-after': '0' }) : response.destroy()),
    { maxAttempts: 2 },
  );
  const { status, text } = await post(channel);
  channel.exchanges[0].response.headers['retry-after'] = '299';
  const reported = [];
  const replay = recorder.open({ replay: channel.exchanges, onExchange: (exchange) => reported.push(exchange) });
  expect(await post(replay)).toMatchObject({ status, text });
  expect(status).toBe(502);
  expect(reported).toEqual(channel.exchanges);
});

test('a reply that its caller abandoned does not end cleanly on replay', async () => {
  const { channel, recorder } = await rig((response) => response.writeHead(200, SSE).write(chunk({ content: 'A' })), {
    stallMs: 300,
  });
  await begin(channel);
  await channel.close();
  const seen = await post(recorder.open({ replay: channel.exchanges }));
  expect(seen).toMatchObject({ text: chunk({ content: 'A' }), whole: false });
});
