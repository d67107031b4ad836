import { checkClaims, deliberate } from 'mustfail';
import { describe, expect, test } from 'vitest';
import { parseParam } from '../harness/cli/flags.js';
import { scratch } from '../test/cli.js';
import { createModel } from './model.js';
import { withParams } from './params.js';
import { readReply } from './read.js';
import { delayInBody, isBadKey, isOutOfCredit, lastingRefusal } from './refusal.js';
import { completion, KEY, post, recorderFor, rig, say, serve } from './testing/endpoint.js';
import { geminiBusy, imitate, providers } from './testing/providers.js';
import { toolCallForm } from './tool-calls.js';
import { targetOf } from './upstream/target.js';

const hi = () => ({ text: 'Hi' });
const responseOf = (status, value) => ({ status, headers: {}, body: JSON.stringify(value) });

async function modelOn(provider, { before, ...options } = {}) {
  const { baseUrl, requests } = await imitate(provider, hi, before);
  const recorder = await recorderFor({ endpoint: { baseUrl, keys: { openai: KEY } } });
  const channel = recorder.open(options);
  const on = (other) => createModel(other, { name: 'prod-1', wire: 'chat' });
  return {
    model: on(channel),
    channel,
    requests,
    replayed: () => on(recorder.open({ ...options, replay: channel.exchanges })),
  };
}
const capsOf = (requests) => requests.map(({ body }) => /"max_\w+":\d+/.exec(body)?.[0]);

describe('the output cap', () => {
  test('takes the name that a refusal asks for, once for all calls, and replays', async () => {
    const { model, requests, replayed } = await modelOn(providers.azure);
    const twice = async (asked) => [
      await asked.ask({ prompt: 'a', maxTokens: 900 }),
      await asked.ask({ prompt: 'b', maxTokens: 900 }),
    ];
    expect(await twice(model)).toMatchObject([{ reply: { text: 'Hi' } }, { reply: { text: 'Hi' } }]);
    expect(capsOf(requests)).toEqual([
      '"max_tokens":900',
      '"max_completion_tokens":900',
      '"max_completion_tokens":900',
    ]);
    expect(await twice(replayed())).toEqual(model.calls());
    expect((await replayed().ask({ prompt: 'a', maxTokens: 901 })).reply.error).toMatch('differs');
  });

  test('is not raised where the user chose it', async () => {
    const chosen = await modelOn(providers.azure);
    expect((await chosen.model.ask({ prompt: 'a', maxTokens: 120 })).reply.stop).toBe('length');
    const set = await modelOn(providers.azure, { params: { max_completion_tokens: 50 } });
    await set.model.ask({ prompt: 'a', maxTokens: 120, roomToReason: true });
    expect(capsOf(set.requests)).toEqual(['"max_completion_tokens":50']);
  });

  test('is not raised for a model that only talks too much, nor without end', async () => {
    const talker = await modelOn({ adorn: ({ choices }) => Object.assign(choices[0], { finish_reason: 'length' }) });
    await talker.model.ask({ prompt: 'a', maxTokens: 120, roomToReason: true });
    expect(talker.requests).toHaveLength(1);
    const thinker = await modelOn(providers.reasoning(1e6));
    expect((await thinker.model.ask({ prompt: 'a', maxTokens: 120, roomToReason: true })).reply.stop).toBe('length');
    expect(capsOf(thinker.requests).at(-1)).toBe('"max_completion_tokens":25000');
  });

  test('lets claims be checked on a reasoning model with the defaults', async () => {
    const text = '{"entity":"Acme","metric":"revenue","period":"2024","claimed_value":"$5M","unit":"usd"}';
    const { baseUrl, requests } = await imitate(providers.azure, () => ({ text }));
    const { result } = await checkClaims({
      claims: ['Acme had revenue of $5M in 2024.', 'In 2024 the revenue of Acme was $5M.'],
      references: [{ entity: 'Acme', metric: 'revenue', period: '2024', value: 5e6, unit: 'usd' }],
      model: { name: 'prod-1', baseUrl, apiKey: KEY, wire: 'chat' },
    });
    expect(result).toBe('pass');
    expect(capsOf(requests).slice(1)).toEqual([120, 4096, 4096].map((cap) => `"max_completion_tokens":${cap}`));
  });

  test('lets a deliberation finish on a model that reasons at length, and replay with no settings', async () => {
    const { baseUrl } = await imitate(providers.reasoning(6000), hi);
    const [matter, out] = [{ question: 'Ship?', evidence: ['It works.'] }, scratch()];
    const { truncatedCalls, context } = await deliberate({
      ...matter,
      model: { name: 'm', baseUrl, apiKey: KEY },
      params: { seed: 1 },
      out,
    });
    expect([truncatedCalls, context.calls.map(({ reply }) => reply)]).toEqual([[], Array(4).fill('Hi')]);
    expect((await deliberate({ ...matter, replay: out })).context).toEqual(context);
  });
});

describe('a wait that is asked for in the body', () => {
  test('is kept', async () => {
    const { model, requests } = await modelOn(providers.gemini, {
      before: (count) => count === 1 && geminiBusy('0.4s'),
    });
    expect((await model.ask({ prompt: 'a' })).reply.text).toBe('Hi');
    expect(requests[1].at - requests[0].at).toBeGreaterThanOrEqual(395);
  });

  test('ends all calls if it is hours long', async () => {
    const { model, channel, requests } = await modelOn(providers.gemini, { before: () => geminiBusy('7200s') });
    await model.ask({ prompt: 'a' });
    expect([channel.fatal.message, requests.length]).toEqual([expect.stringContaining('a wait of 120 minutes'), 1]);
  });

  test.each([
    ['{"retryDelay": "37s"}', 37_000],
    ['Please try again in 1m30.5s.', 90_500],
    ['Please try again in 250ms.', 250],
    ['Please retry after 20 seconds.', 20_000],
    ['Please try again in a while.', undefined],
    ['Rate limit of 10 per 60s exceeded. Please wait 2 seconds before retrying.', 2000],
    ['{"metadata": {"retry_after_seconds": 1.5}}', 1500],
  ])('is read from %s', (body, wait) => expect(delayInBody(body)).toBe(wait));
});

test.each([
  [
    { prompt_tokens: 20, completion_tokens: 424, total_tokens: 1016 },
    { output: 996, reasoning: 572 },
  ],
  [
    {
      prompt_tokens: 20,
      completion_tokens: 5,
      total_tokens: 125,
      completion_tokens_details: { reasoning_tokens: 100 },
    },
    { output: 105, reasoning: 100 },
  ],
  [
    {
      prompt_tokens: 20,
      completion_tokens: 105,
      total_tokens: 125,
      completion_tokens_details: { reasoning_tokens: 100 },
    },
    { output: 105, reasoning: 100 },
  ],
  [
    { prompt_tokens: 20, completion_tokens: 5, total_tokens: 925, cache_read_input_tokens: 900 },
    { output: 5, reasoning: 0 },
  ],
  [
    { prompt_tokens: 20, completion_tokens: 5, total_tokens: 0 },
    { output: 5, reasoning: 0 },
  ],
])('thinking is counted once in %j', (usage, counts) => {
  expect(
    readReply({ wire: 'chat', response: responseOf(200, completion({ content: 'Hi' }, { usage })) }).usage,
  ).toMatchObject(counts);
});

describe('refusals', () => {
  test.each([
    [400, { error: { message: 'Your credit balance is too low.' } }, 'credit'],
    [429, { error: { message: 'You exceeded your current quota.', code: 'insufficient_quota' } }, 'credit'],
    [429, [{ error: { details: [{ quotaId: 'GenerateRequestsPerDayPerProject' }] } }], 'credit'],
    [200, { error: { code: 402, message: 'Insufficient credits.' } }, 'credit'],
    [200, completion({ content: '{"error": {"code": "insufficient_funds"}}' }), undefined],
    [429, geminiBusy('37s')[1], undefined],
    [429, { error: 'Your team has used all available credits.' }, 'credit'],
    [429, { error: { message: 'Spend=6', type: 'budget_exceeded' } }, 'credit'],
    [429, [{ error: { message: 'Your prepayment credits are depleted.' } }], 'credit'],
    [429, { error: { message: 'Rate limit exceeded: free-models-per-day.' } }, 'credit'],
    [429, { error: { message: 'Limit reached on tokens per day. Try again in 8s, or buy credits.' } }, undefined],
    [429, { error: { message: 'Rate limit exceeded. Add credits to raise it.' } }, undefined],
    [400, { error: { message: 'The thinking budget exceeded max_tokens.' } }, undefined],
    [200, { error: { code: 402, message: 'Top up.' } }, 'credit'],
    [200, { type: 'error', code: 'insufficient_quota' }, 'credit'],
    [400, [{ error: { message: 'API key expired. Please renew the API key.' } }], 'key'],
    [
      400,
      { error: { message: 'Failed to call a function.', failed_generation: 'Insufficient funds; invalid API key' } },
      undefined,
    ],
  ])('%i %j is about: %s', (status, body, about) => {
    const response = responseOf(status, body);
    expect([isOutOfCredit(response), isBadKey(response)]).toEqual([about === 'credit', about === 'key']);
  });

  const call = (number, status, label) => ({
    call: number,
    attempt: 1,
    label,
    wire: 'chat',
    response: responseOf(status, {}),
  });
  test("one that its caller got past does not last, but a judge's does while the agent goes on", () => {
    expect(lastingRefusal([call(1, 400), call(2, 200)])).toBeUndefined();
    expect(lastingRefusal([call(1, 200), call(2, 400, 'judge'), call(3, 200)])?.call).toBe(2);
  });
});

test.each([
  ['<tool_call>{"name": "build", "arguments": {}}</tool_call>', 'text'],
  ['```json\n{"name":"build","parameters":{}}\n```', 'text'],
  ['<function=build>\n</function>', 'text'],
  ['[TOOL_CALLS]build[ARGS]{}', 'text'],
  ['[build(size=1)]', 'text'],
  ['<|tool_call_begin|>functions.build:0<|tool_call_argument_begin|>{}', 'text'],
  ['<｜tool▁call▁begin｜>build<｜tool▁sep｜>{}', 'text'],
  ['<start_function_call>call:build{}', 'text'],
  ['<|channel|>commentary to=functions.build<|message|>{}', 'text'],
  ['I would call build next.', undefined],
  ['{"name": "Ada"}', undefined],
])('the reply %j holds a tool call as: %s', (content, form) => {
  const request = { body: JSON.stringify({ tools: [{ function: { name: 'build' } }] }) };
  expect(toolCallForm([{ wire: 'chat', request, response: responseOf(200, completion({ content })) }])).toBe(form);
});

test.each([
  [
    '/openai/deployments/d?api-version=1',
    'chat',
    '/v1/chat/completions',
    '/openai/deployments/d/chat/completions?api-version=1',
  ],
  [
    '/openai/deployments/d/chat/completions?api-version=1',
    'chat',
    '/x?api-version=2',
    '/openai/deployments/d/chat/completions?api-version=1',
  ],
  ['/openai/deployments/d?api-version=1', 'responses', '/v1/responses', '/openai/responses?api-version=1'],
  ['/openai/responses?api-version=1', 'responses', '/v1/responses', '/openai/responses?api-version=1'],
  ['/openai/v1/', 'chat', '/v1/chat/completions', '/openai/v1/chat/completions'],
  [
    '',
    'chat',
    '/openai/deployments/d/chat/completions?api-version=2',
    '/openai/deployments/d/chat/completions?api-version=2',
  ],
])('on Azure the base %s and a %s call to %s go to %s', (base, wire, path, sent) => {
  const target = targetOf({ baseUrl: `http://127.0.0.1:1${base}` }, { wire, request: { path } });
  expect(target.path + target.query).toBe(sent);
});

test('the output cap is renamed though the refusal does not give the other name', async () => {
  const refusal = JSON.stringify({ error: { message: 'Unsupported parameter', param: 'max_tokens' } });
  const { channel, requests } = await rig((response) =>
    requests.length === 1 ? response.writeHead(400).end(refusal) : say(response, 'Hi'),
  );
  await createModel(channel, { name: 'prod-1', wire: 'chat' }).ask({ prompt: 'Hi', maxTokens: 9 });
  expect(capsOf(requests)).toEqual(['"max_tokens":9', '"max_completion_tokens":9']);
});

test('a rate limit that a gateway reports under status 200 is retried like any other', async () => {
  const busy = JSON.stringify({ error: { code: 429, message: 'Try again in 1ms.' } });
  const { channel, requests } = await rig((response) =>
    requests.length === 1
      ? response.writeHead(200, { 'content-type': 'application/json' }).end(busy)
      : say(response, 'Hi'),
  );
  await post(channel);
  expect(channel.exchanges.map((exchange) => readReply(exchange).stop)).toEqual(['failed', 'end']);
});

describe('parameters', () => {
  test('are JSON or text, nest on dots, and add up', () => {
    const given = ['temperature=0', 'effort=none', 'a.b=true', 'a.c=["x"]', 'user="7"', 'note=x=y', 'temperature=0.5'];
    expect(given.reduce((all, text) => parseParam(text, all), {})).toEqual({
      temperature: 0.5,
      effort: 'none',
      a: { b: true, c: ['x'] },
      user: '7',
      note: 'x=y',
    });
  });

  test.each([
    ['temperature', 'KEY=VALUE'],
    ['temperature=', 'KEY=VALUE'],
    ['stream=true', 'cannot be a parameter'],
    ['thinking={type:disabled}', 'is not JSON'],
    ['seed=12345678901234567890', 'too large'],
    ['seed=1e999', 'must be JSON'],
  ])('%s is refused', (text, message) => expect(() => parseParam(text)).toThrow(message));

  test("leave a caller's long integers as they are", () => {
    expect(withParams('{"seed":12345678901234567891}', { n: 1 })).toBe('{"seed":12345678901234567891,"n":1}');
  });

  test("replace the caller's fields and its output cap, and keep the rest of an object", () => {
    const body = JSON.stringify({ temperature: 1, max_tokens: 5, reasoning: { summary: 'auto' } });
    const params = { temperature: 0, max_completion_tokens: 9, reasoning: { effort: 'low' } };
    expect(JSON.parse(withParams(body, params))).toEqual({ ...params, reasoning: { summary: 'auto', effort: 'low' } });
  });
});

describe('a key in a query', () => {
  const secret = 'query-secret-0123456789';
  const withQuery = (channel, query) => ({
    ...channel,
    baseUrls: { chat: `${channel.baseUrls.chat}/chat/completions?${query}&x=` },
  });

  test.each(['api-key', 'subscription', 'k%65y'])('under the name %s is sent but not stored', async (name) => {
    const { recorder, channel, requests } = await rig((response) => say(response, 'Hi'));
    for (const on of [channel, recorder.open({ script: hi }), recorder.open({ inject: () => 'outage' })]) {
      await post(withQuery(on, `api-version=1&${name}=${secret}`));
      expect(on.exchanges[0].request.path).toContain(`?api-version=1&${name}=[redacted-key]`);
    }
    expect(requests[0].url).toContain(secret);
  });

  test('of the base URL is not stored when the endpoint repeats it', async () => {
    const { url } = await serve((response, request) => response.writeHead(404).end(`Cannot POST ${request.url}`));
    const channel = (await recorderFor({ endpoint: { baseUrl: `${url}?api-key=${secret}` } })).open();
    await post(channel);
    expect(JSON.stringify(channel.exchanges) + channel.fatal.message).toMatch(/^(?!.*query-secret).*Cannot POST/s);
  });
});
