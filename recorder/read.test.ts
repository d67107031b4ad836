import fc from 'fast-check';
import { expect, test } from 'vitest';
import { checkStored } from '../harness/base/stored.js';
import { modelCalls } from './model.js';
import { readReply } from './read.js';
import { post, rig } from './testing/endpoint.js';
import { shapes } from './testing/shapes.js';

const exchange = (wire, body) => ({
  call: 1,
  attempt: 1,
  wire,
  request: { path: '', body },
  response: { status: 200, headers: {}, body },
  durationMs: 0,
});

test.each(Object.entries(shapes))('%s: relayed unchanged, read, and replayed unchanged', async (_, shape) => {
  const { wire, status = 200, encode = (bytes) => bytes, splitAt, cutAt } = shape;
  const headers = { 'content-type': 'application/json', ...shape.headers };
  const bytes = Buffer.from(shape.body).subarray(0, cutAt);
  const answer = (response) => {
    const sent = encode(bytes);
    response.writeHead(status, headers).write(sent.subarray(0, splitAt));
    if (cutAt) response.socket.destroySoon();
    else setTimeout(() => response.end(sent.subarray(splitAt ?? sent.length)), splitAt ? 20 : 0);
  };
  const { channel, recorder, stop } = await rig(answer, { maxAttempts: 1 });
  const { 'content-encoding': _encoding, ...decodedHeaders } = headers;
  const seen = { status, headers: decodedHeaders, bytes, whole: !cutAt };

  expect(await post(channel, {}, { wire })).toMatchObject(seen);
  const stored = checkStored('exchange', JSON.parse(JSON.stringify(channel.exchanges[0])), 'trace');
  expect(readReply(stored)).toMatchObject(shape.reply);
  await stop();
  expect(await post(recorder.open({ replay: [stored] }), {}, { wire })).toMatchObject(seen);
});

test('no part of a reply that ends before its last word is read as a clean stop', () => {
  const { body } = shapes['no usage'];
  for (let length = 0; length < body.indexOf('"stop"'); length++) {
    expect(['cut_off', 'failed']).toContain(readReply(exchange('chat', body.slice(0, length))).stop);
  }
});

test('a reply reads as text and counts whatever JSON stands in any one of its fields', () => {
  const odd = fc.jsonValue({ maxDepth: 2 });
  const property = fc.property(fc.constantFrom(...Object.values(shapes)), fc.nat(), odd, (shape, place, value) => {
    const keys = [...shape.body.matchAll(/"(\w+)":/g)];
    const key = keys[place % keys.length]?.[1];
    const body = shape.body.replace(`"${key}":`, () => `"${key}":${JSON.stringify(value)},"was":`);
    const [{ reply }] = modelCalls([exchange(shape.wire ?? 'chat', body)], { '': { input: 1, output: 1 } });
    expect(reply.text).toBeTypeOf('string');
    expect(Object.values(reply.usage ?? {}).every(Number.isFinite)).toBe(true);
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});

test('JSON nested past what can be written out again is a failed reply', () => {
  const body = `{"error":${'['.repeat(100_000)}${']'.repeat(100_000)}}`;
  expect(readReply(exchange('chat', body)).stop).toBe('failed');
});

test('calls come in the order in which they began, each with its last attempt', () => {
  const good = exchange('chat', shapes.reasoning_content.body);
  const failed = { ...good, response: null, failure: { kind: 'reset', message: 'Broke.' } };
  expect(modelCalls([{ ...failed, call: 2, label: 'judge' }, failed, { ...good, attempt: 2 }], {})).toMatchObject([
    { label: null, status: 200, reply: { text: 'A' }, cost: null },
    { label: 'judge', status: null, reply: { stop: 'failed', error: 'Broke.' }, cost: 0 },
  ]);
});
