import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { runGrid, verifyLedger } from 'mustfail';
import { describe, expect, test } from 'vitest';
import { script } from '../../cells/tasks/order-draft/script.js';
import { imitate, noCredit, providers, SAID } from '../../recorder/testing/providers.js';
import { mustfail, scratch } from '../../test/cli.js';
import { prepareGrid } from './1-plan.js';
import { tracesIn } from './testing/ledger.js';

const CALLS_A_RUN = 4;

/** A grid of one cell, a run at a time. Its outcome is a ledger or an error. */
async function gridOn(provider, options = {}, before = undefined) {
  const { baseUrl, requests } = await imitate(provider, script, before);
  const [out, notes] = [scratch(), []];
  const settings = {
    cells: ['stub_control'],
    frameworks: ['openai'],
    seeds: [1, 2, 3, 4, 5, 6],
    concurrency: 1,
    model: 'm',
    out,
  };
  const run = (key = 'good-key', more = {}) =>
    runGrid({
      ...settings,
      endpoint: { baseUrl, keys: { openai: key, anthropic: key } },
      onNote: (text) => notes.push(text),
      ...options,
      ...more,
    }).then(
      ({ ledger }) => ledger,
      (error) => error,
    );
  return { run, requests, out, notes, baseUrl };
}
const stopped = (words) => expect.objectContaining({ code: 'endpoint', message: expect.stringContaining(words) });
const refusal = (message, status = 400) => [status, { error: { message } }];

describe('a refusal that will not change', () => {
  test('stops at the first call when credit ends midway, and a resumed grid pays for no finished run', async () => {
    let credit = 2 * CALLS_A_RUN + 1;
    const { run, requests, out } = await gridOn(
      providers.anthropic,
      { frameworks: ['anthropic'] },
      (count) => count > credit && noCredit,
    );
    expect(await run()).toEqual(stopped(SAID.credit));
    expect(requests).toHaveLength(credit + 1);
    expect(JSON.parse(readFileSync(join(out, 'ledger.json'), 'utf8')).total).toMatchObject({
      n: 3,
      errors: 1,
      notAttempted: 0,
    });

    const sent = requests.length;
    credit = Infinity;
    expect((await run()).total).toMatchObject({ n: 6, errors: 0, notAttempted: 0 });
    expect(requests.length - sent).toBe(4 * CALLS_A_RUN);
    expect((await verifyLedger(out)).findings).toEqual([]);
    expect((await runGrid({ replay: out, out: scratch() })).ledger.total).toMatchObject({ n: 6, errors: 0 });
  });

  test("stops at Gemini's 400 for a bad key, and goes on with a good one", async () => {
    const { run, requests } = await gridOn(providers.gemini, { seeds: [1] });
    expect(await run('wrong-key')).toEqual(stopped(`HTTP 400: ${SAID.key.slice(0, -1)}. Check OPENAI_API_KEY`));
    expect(requests).toHaveLength(1);
    // Of 1,016 tokens a call, 20 are input, and 572 show only in the total.
    expect((await run()).total.tokens).toEqual({ input: 80, output: 4 * 996, cached: 0, reasoning: 4 * 572 });
  });

  test.each([400, 403, 404, 422])('stops after three runs on a %i in words that it does not know', async (status) => {
    let mended = false;
    const { run, requests } = await gridOn(
      {},
      {},
      (count) => !mended && count > CALLS_A_RUN && refusal('Konto gesperrt.', status),
    );
    expect(await run()).toEqual(stopped('Konto gesperrt.'));
    expect(requests).toHaveLength(CALLS_A_RUN + 3);
    mended = true;
    expect((await run()).total).toMatchObject({ n: 6, errors: 0 });
    expect(requests).toHaveLength(6 * CALLS_A_RUN + 3);
  });

  test('does not keep a resumed grid from the runs that are not refused', async () => {
    let last = 3;
    const { run, requests, notes } = await gridOn({}, {}, (count) => count <= last && refusal('Not this prompt.'));
    expect(await run()).toEqual(stopped('3 runs in a row'));
    last = requests.length + 3;
    expect((await run()).total).toMatchObject({ n: 6, errors: 3 });
    expect(notes.at(-1)).toMatch('refused 3 runs');
  });

  test('names the framework that drops the reasoning, at once and in the words of the provider', async () => {
    const { run, requests } = await gridOn(providers.gemini, { frameworks: ['ai-sdk'] });
    expect(await run()).toEqual(stopped(`${SAID.signature}\nai-sdk does not send the model's reasoning back`));
    expect(requests).toHaveLength(2);
  });

  test('does not blame the model for tool calls that the framework could not read', async () => {
    const { run, requests } = await gridOn(providers.gemini, { frameworks: ['strands'] });
    expect(await run()).toEqual(stopped('no "index", and strands ran none of them'));
    expect(requests).toHaveLength(1);
  });
});

test("a refusal of the model's own words stands, stops nothing, and is shown as the endpoint gave it", async () => {
  const tooLong = [400, [{ error: { message: 'The prompt is too long.' } }]];
  const { run, requests, out } = await gridOn({}, {}, (_, { messages }) => messages.length > 1 && tooLong);
  expect((await run()).total).toMatchObject({ n: 6, errors: 6 });
  expect(JSON.stringify(tracesIn(out))).toMatch('Model call 2 was refused: HTTP 400: The prompt is too long.');
  await run();
  expect(requests).toHaveLength(12);
});

test('a trace of format 1, whose loop sent back a bare message, replays and is counted as it was', async () => {
  const { run, out } = await gridOn(
    { adorn: (reply) => [providers.gemini, providers.deepseek].map(({ adorn }) => adorn(reply)) },
    { seeds: [1] },
  );
  await run();
  const file = join(out, 'runs/stub_control/openai-s1.jsonl');
  const text = readFileSync(file, 'utf8').replace('"format":3', '"format":1');
  const earlier = text.replace(/"request":.*?"response":/g, (request) =>
    request.replaceAll(',\\"reasoning_content\\":\\"Let me see.\\"', ''),
  );
  expect(earlier).not.toBe(text);
  writeFileSync(file, earlier);
  const { ledger } = await runGrid({ replay: out, out: scratch() });
  expect(ledger.total).toMatchObject({ errors: 0, tokens: { output: 4 * 424, reasoning: 0 } });
});

test('tool calls that come back as text are explained', async () => {
  const { run, notes } = await gridOn(providers.unparsed, { seeds: [1, 2] });
  expect((await run()).total.notAttempted).toBe(2);
  expect(notes).toEqual([expect.stringContaining('--tool-call-parser'), expect.stringContaining('In 2 runs')]);
});

describe('GPT-5.6', () => {
  const flags = ({ baseUrl, out }) => [
    'run',
    '--cells',
    'stub_control',
    '--frameworks',
    'openai',
    '--seeds',
    '1',
    '--model',
    'gpt-5.6',
    '--base-url',
    baseUrl,
    '--out',
    out,
  ];

  test('refuses chat completions, and the error names both ways out', async () => {
    const { code, stderr } = await mustfail(flags(await gridOn(providers.gpt)));
    expect(stderr).toContain(`${SAID.gpt}\nGive --wire responses, or --param reasoning_effort=none.`);
    expect(code).toBe(3);
  });

  test.each([
    [['--wire', 'responses', '--param', 'reasoning.effort=low'], 'responses', { reasoning: { effort: 'low' } }],
    [
      ['--param', 'reasoning_effort=none', '--param', 'temperature=0'],
      'chat',
      { reasoning_effort: 'none', temperature: 0 },
    ],
  ])('runs with %j, which the plan and the trace hold, and replays', async (given, wire, params) => {
    const grid = await gridOn(providers.gpt);
    expect((await mustfail([...flags(grid), ...given])).code).toBe(0);
    const plan = JSON.parse(readFileSync(join(grid.out, 'plan.json'), 'utf8'));
    expect(plan).toMatchObject({ model: { wire, params }, frameworks: [{ wire }] });
    expect(grid.requests.map(({ body }) => JSON.parse(body))).toMatchObject(Array(CALLS_A_RUN).fill(params));
    for (const { body } of grid.requests)
      expect(JSON.stringify(tracesIn(grid.out))).toContain(JSON.stringify(JSON.stringify(body)).slice(3, -3));
    expect(await mustfail(['verify', grid.out, '--replay'])).toMatchObject({ code: 0 });
    expect((await mustfail(flags(grid))).code).toBe(2);
  });
});

describe('the wire format of a plan', () => {
  // Planning sends nothing to a maker's own API, and nothing to any endpoint once the frameworks are named.
  const hosted = {
    model: 'gpt-5.6',
    endpoint: { keys: { openai: 'key' } },
    cells: ['stub_control'],
    frameworks: ['openai'],
  };
  const elsewhere = { ...hosted, endpoint: { baseUrl: 'http://127.0.0.1:1' } };

  test.each([
    ['hosted OpenAI', hosted, 'responses'],
    ['hosted OpenAI with a field of chat completions', { ...hosted, params: { reasoning_effort: 'none' } }, 'chat'],
    ['hosted OpenAI when chat is asked for', { ...hosted, wire: 'chat' }, 'chat'],
    ['any other endpoint', elsewhere, 'chat'],
  ])('on %s', async (_, options, wire) => {
    expect((await prepareGrid(options)).plan).toMatchObject({ model: { wire }, frameworks: [{ wire }] });
  });

  test('on hosted OpenAI stays that of the folder that is resumed', async () => {
    const out = scratch({ 'plan.json': JSON.stringify((await prepareGrid(elsewhere)).plan) });
    expect((await prepareGrid({ ...hosted, out })).plan.frameworks[0].wire).toBe('chat');
  });

  test('leaves out a framework that lacks it, and refuses one that is named', async () => {
    const { plan } = await prepareGrid({ cells: ['stub_control'], wire: 'messages' });
    expect(plan.frameworks.map(({ name }) => name)).toEqual(['anthropic']);
    await expect(prepareGrid({ ...elsewhere, wire: 'messages' })).rejects.toThrow(
      '"openai" speaks only chat and responses',
    );
  });
});
