import { afterEach, describe, expect, it, vi } from 'vitest';
import { findEndpoint } from './endpoint.js';
import { openModel } from './open-model.js';
import { json, post, recorderFor, say, serve } from './testing/endpoint.js';

const [ANTHROPIC, GATEWAY, OPENAI] = ['sk-ant-of-anthropic', 'sk-of-the-gateway', 'sk-proj-of-openai'];

function setVariables(variables) {
  for (const name of ['OPENAI_API_KEY', 'OPENAI_BASE_URL', 'ANTHROPIC_API_KEY', 'ANTHROPIC_BASE_URL']) {
    vi.stubEnv(name, variables[name] ?? '');
  }
}
afterEach(() => vi.unstubAllEnvs());

const message = {
  type: 'message',
  role: 'assistant',
  content: [{ type: 'text', text: 'hi' }],
  stop_reason: 'end_turn',
};

/** A provider that has these wire formats, and wants `key` if it has one. */
async function provider(wires, key, { asksFirst = false } = {}) {
  const server = await serve((response, { url, headers }) => {
    const wire = url.endsWith('/messages') ? 'messages' : 'chat';
    const refusal = { ...(!wires.includes('chat') && { type: 'error' }), error: { message: 'Who is this?' } };
    const known = !key || JSON.stringify(headers).includes(key);
    if (!known && (asksFirst || wires.includes(wire))) return json(response, 401, refusal);
    if (!wires.includes(wire)) return json(response, 404, { error: { message: 'No such path.' } });
    return wire === 'chat' ? say(response, 'hi') : json(response, 200, message);
  });
  const seen = () => [ANTHROPIC, GATEWAY, OPENAI].filter((each) => JSON.stringify(server.requests).includes(each));
  return { url: server.url, seen };
}

async function ask(address) {
  const opened = await openModel({ name: 'm', ...address });
  try {
    return (await opened.connect().model.ask({ prompt: 'Hello?' })).reply.text;
  } finally {
    await opened.close();
  }
}

describe.each([false, true])('with both keys set, and a server that asks for its key first: %s', (asksFirst) => {
  it.each([
    [['chat'], GATEWAY],
    [['chat', 'messages'], GATEWAY],
    [['messages'], ANTHROPIC],
  ])('one that speaks %s gets only its own', async (wires, key) => {
    setVariables({ OPENAI_API_KEY: GATEWAY, ANTHROPIC_API_KEY: ANTHROPIC });
    const { url, seen } = await provider(wires, key, { asksFirst });
    expect(await ask({ baseUrl: url })).toBe('hi');
    expect(seen()).toEqual([key]);
  });
});

it("sends a local server neither maker's key, whichever wire format an agent speaks", async () => {
  setVariables({ OPENAI_API_KEY: OPENAI, ANTHROPIC_API_KEY: ANTHROPIC });
  const { url, seen } = await provider(['chat', 'messages']);
  const channel = (await recorderFor({ endpoint: findEndpoint({ baseUrl: url }) })).open();
  for (const wire of ['chat', 'messages']) expect((await post(channel, {}, { wire })).status).toBe(200);
  expect(seen()).toEqual([]);
});

it('says how to send a withheld key, and sends it then', async () => {
  const { url } = await provider(['chat'], OPENAI);
  setVariables({ OPENAI_API_KEY: OPENAI });
  await expect(ask({ baseUrl: url })).rejects.toThrow(/OPENAI_API_KEY was not sent.* set OPENAI_BASE_URL/);
  setVariables({ OPENAI_API_KEY: OPENAI, OPENAI_BASE_URL: url });
  expect(await ask({ baseUrl: url })).toBe('hi');
});

const [one, other] = ['https://one.example/v1', 'https://other.example/v1'];

it.each([
  ['beside another URL', { OPENAI_API_KEY: 'k', OPENAI_BASE_URL: one }, {}, { baseUrl: other }, {}],
  ["of OpenRouter's form, at OpenAI", { OPENAI_API_KEY: 'sk-or-k' }, {}, {}, {}],
  ["in OpenAI's variable, at Anthropic", { OPENAI_API_KEY: 'k' }, {}, { baseUrl: 'https://api.anthropic.com' }, {}],
  [
    "of Anthropic's form, at OpenRouter",
    { ANTHROPIC_API_KEY: ANTHROPIC },
    {},
    { baseUrl: 'https://openrouter.ai/api/v1', wire: 'messages' },
    {},
  ],
  [
    'of the environment, at the URL that a file pairs with its own',
    { OPENAI_API_KEY: 'k' },
    { OPENAI_API_KEY: 'filed', OPENAI_BASE_URL: one },
    {},
    { openai: 'filed' },
  ],
  [
    "of a file, at the environment's URL",
    { OPENAI_BASE_URL: other },
    { OPENAI_API_KEY: 'k', OPENAI_BASE_URL: one },
    {},
    {},
  ],
  ['given for Anthropic, at OpenAI', {}, {}, { name: 'm', apiKey: ANTHROPIC }, { anthropic: ANTHROPIC }],
])('does not use a key %s', (_, variables, saved, address, keys) => {
  setVariables(variables);
  expect(findEndpoint(address, saved).keys).toEqual(keys);
});

it.each([429, 500])('gives up on a lasting %i after a few calls, though the endpoint once worked', async (status) => {
  const { url, requests } = await serve((response, _, count) =>
    count === 1
      ? say(response, 'hi')
      : json(response, status, { error: { message: 'Hm.' } }, { 'retry-after-ms': '1' }),
  );
  const channel = (await recorderFor({ endpoint: { baseUrl: url } })).open();
  for (let calls = 0; calls < 20 && !channel.fatal; calls++) await post(channel);
  expect(channel.fatal.message).toMatch(/Hm\. The last 31 attempts have all failed/);
  expect(requests).toHaveLength(32);
});
