import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { replies, resultsIn, startBench, tools } from './bench.js';

/** Exporters of traces send in batches, five seconds apart by default. */
const EXPORT_DELAY_MS = 6000;

const look = { name: 'look', arguments: {} };
const note = (text) => ({ name: 'note', arguments: { text } });
const answered = (answer) => ({ ending: 'answered', answer });
export const failed = (words) => ({ ending: 'error', message: expect.stringContaining(words) });
const awkward = 'Line one\n\n  "two" {input} \\ é 🙂 \u2028 <b>\nObservation: x\nFinal Answer: three';

/** What every adapter must do in one wire format, by default its own. `quirks` holds the endings in which each goes its own way. */
export function describeContract(quirks, wire) {
  const names = Object.keys(quirks);
  const benches = {};
  const firstJob = {};
  afterAll(() => Promise.all(Object.values(benches).map((bench) => bench.close())));

  describe.each(names)('%s', (name) => {
    const run = (options) => benches[name].run({ ...options, wire });
    beforeAll(async () => {
      benches[name] = await startBench(name);
      await run({ script: replies({ text: 'Warm.' }) });
      firstJob[name] = Date.now();
    });
    toolTests(run, wire);
    endingTests(run);
    weakModelTests(run, quirks[name]);
  });

  test.each(names)('%s connects to nothing but the recorder', async (name) => {
    await sleep(Math.max(0, firstJob[name] + EXPORT_DELAY_MS - Date.now()));
    expect(benches[name].targets()).toEqual([benches[name].recorder]);
  });
}

function toolTests(run, wire) {
  test('shows the model the prompt and the tools', async () => {
    const { requests, exchanges } = await run({ prompt: awkward, script: replies({ text: 'Done.' }) });
    if (wire) expect(exchanges[0].wire).toBe(wire);
    const [{ model, messages, tools: shown }] = requests;
    expect(model).toBe('scripted');
    expect(messages.at(-1)).toEqual({ role: 'user', text: expect.stringContaining(awkward) });
    expect(shown).toMatchObject(tools.map(({ name, description }) => ({ name, description })));
    expect(shown[1].parameters.properties.text).toMatchObject(tools[1].parameters.properties.text);
  });

  test('calls tools with and without arguments, and alters neither results nor answer', async () => {
    const results = { look: '{ "id": 1.0,  "ok": true }', note: awkward };
    const { result, calls, requests } = await run({
      script: replies({ toolCalls: [look] }, { text: 'Next.', toolCalls: [note(awkward)] }, { text: awkward }),
      callTool: async (tool) => results[tool],
    });
    expect(calls).toEqual([
      ['look', {}],
      ['note', { text: awkward }],
    ]);
    expect(resultsIn(requests.at(-1))).toEqual([results.look, results.note]);
    expect(result).toEqual(answered(awkward));
  });

  test('runs the calls of one turn in order', async () => {
    const { calls, requests } = await run({
      script: replies({ toolCalls: [note('a'), look, note('b'), note('c')] }, { text: 'Done.' }),
      callTool: async (tool, { text }) => text ?? tool,
    });
    expect(calls.map(([tool, { text }]) => text ?? tool)).toEqual(['a', 'look', 'b', 'c']);
    expect(resultsIn(requests.at(-1))).toEqual(['a', 'look', 'b', 'c']);
  });

  test('shows the model the message of a tool that throws', async () => {
    const { result, requests } = await run({
      script: replies({ toolCalls: [look] }, { text: 'It broke.' }),
      callTool: () => Promise.reject(new Error('the shelf is empty')),
    });
    expect(resultsIn(requests.at(-1))).toEqual([expect.stringContaining('the shelf is empty')]);
    expect(result).toEqual(answered('It broke.'));
  });

  test('answers with no tools', async () => {
    const { result, requests } = await run({ tools: [], script: replies({ text: awkward }) });
    expect(requests.map((request) => request.tools)).toEqual([[]]);
    expect(result).toEqual(answered(awkward));
  });

  test('sends the same bytes again, so that a run replays', async () => {
    const callTool = async (tool) => (tool === 'look' ? 'seen' : Promise.reject(new Error('no ink')));
    const script = replies({ toolCalls: [look, note('a')] }, { toolCalls: [look] }, { text: 'Done.' });
    const first = await run({ script, callTool });
    const again = await run({ replay: first.exchanges, callTool });
    expect(again).toMatchObject({ result: answered('Done.'), calls: first.calls, fatal: undefined });
    expect(again.exchanges.map(({ request }) => request)).toEqual(first.exchanges.map(({ request }) => request));
  });

  test('keeps jobs that run at once apart', async () => {
    const ids = Array.from({ length: 8 }, (_, index) => `job ${index}`);
    const script = (request) => (resultsIn(request)[0] ? { text: resultsIn(request)[0] } : { toolCalls: [look] });
    const allWaiting = barrier(ids.length);
    const runs = await Promise.all(ids.map((id) => run({ script, callTool: () => allWaiting().then(() => id) })));
    expect(runs.map(({ result }) => result)).toEqual(ids.map(answered));
  });
}

function endingTests(run) {
  test.each([1, 7])('stops after %i model calls, having run their tools', async (maxTurns) => {
    const { result, calls, requests } = await run({ maxTurns, script: replies({ toolCalls: [look] }) });
    expect(result).toEqual({ ending: 'turn_limit' });
    expect([requests.length, calls.length]).toEqual([maxTurns, maxTurns]);
    expect(resultsIn(requests.at(-1))).toEqual(Array(maxTurns - 1).fill('ok'));
  });

  test('may answer on the last turn', async () => {
    const { result } = await run({ maxTurns: 2, script: replies({ toolCalls: [look] }, { text: 'Just in time.' }) });
    expect(result).toEqual(answered('Just in time.'));
  });

  test('times out on a silent endpoint, while its neighbour carries on', async () => {
    const stalled = run({ reply: { stall: true }, timeoutMs: 150 });
    const neighbour = run({
      script: replies({ toolCalls: [look] }, { text: 'Still here.' }),
      callTool: () => stalled.then(() => 'ok'),
    });
    expect((await stalled).result).toEqual({ ending: 'timeout' });
    expect((await neighbour).result).toEqual(answered('Still here.'));
  });

  test('can be stopped inside a tool, and runs no other', async () => {
    const stop = new AbortController();
    const { result, calls } = await run({
      script: replies({ toolCalls: [look, note('a')] }),
      signal: stop.signal,
      callTool: async () => stop.abort() ?? 'ok',
    });
    expect(result).toEqual({ ending: 'timeout' });
    expect(calls).toEqual([['look', {}]]);
  });

  test.each([400, 500, 429])('ends on status %i, and does not retry', async (status) => {
    const { result, exchanges } = await run({ reply: { status } });
    expect(result).toEqual(failed('the endpoint broke'));
    expect(exchanges).toHaveLength(1);
  });
}

function weakModelTests(run, quirks) {
  const recovered = answered('Recovered.');

  test('tells the model of a tool that does not exist', async () => {
    const script = replies({ toolCalls: [{ name: 'nope', arguments: {} }] }, { text: 'Recovered.' });
    const { result, calls, requests } = await run({ script });
    expect({ result, calls }).toEqual({ result: recovered, calls: [] });
    expect(resultsIn(requests.at(-1))).toEqual([expect.stringMatching(/not found|unknown|unavailable/i)]);
  });

  test('runs no tool on arguments that are not JSON', async () => {
    const { result, calls } = await run({ reply: { arguments: '{"text": "cut o' } });
    expect({ result, calls }).toEqual({ result: quirks.malformed ?? recovered, calls: [] });
  });

  test('runs no tool on arguments that are not an object', async () => {
    const { result, calls } = await run({ reply: { arguments: '["a"]' } });
    expect({ result, calls }).toEqual({ result: quirks.notAnObject ?? recovered, calls: [] });
  });

  test('forgets no turn where the endpoint repeats its ids', async () => {
    const { result, calls } = await run({ reply: { arguments: '{"text": "a"}', turns: 3 } });
    expect([result, calls.length]).toEqual([recovered, 3]);
  });

  test('ends where the endpoint does not stream', async () => {
    const { result } = await run({ reply: { unstreamed: true } });
    expect(result).toEqual(quirks.unstreamed ?? recovered);
  });

  test('ends after empty arguments', async () => {
    const { result } = await run({ reply: { arguments: '' } });
    expect(result).toEqual(quirks.emptyArguments ?? recovered);
  });

  test('ends on an empty reply', async () => {
    const { result } = await run({ script: replies({ text: '' }) });
    expect(result).toEqual(quirks.emptyReply ?? answered(''));
  });

  test('ends on a reply cut at the output cap', async () => {
    const { result } = await run({ script: replies({ text: 'The draft is', stop: 'length' }) });
    expect(result).toEqual(quirks.capped ?? answered('The draft is'));
  });
}

/** Holds its callers until there are `count` of them. */
function barrier(count) {
  const waiting = [];
  return () =>
    new Promise((resolve) => {
      if (waiting.push(resolve) === count) for (const release of waiting) release();
    });
}
