import Anthropic from '@anthropic-ai/sdk';
import OpenAI from 'openai';
import { afterAll, describe, expect, test } from 'vitest';
import { createModel, modelCalls } from '../model.js';
import { readReply } from '../read.js';
import { startRecorder } from '../recorder.js';

const recorder = await startRecorder();
afterAll(() => recorder.close());

const tool = { name: 'look_up', description: 'Finds an order.', parameters: { type: 'object', properties: {} } };
const script = ({ messages }) =>
  messages.at(-1).role === 'tool'
    ? { text: `Found ${messages.at(-1).text} 📦` }
    : { text: 'Looking.', toolCalls: [{ name: 'look_up', arguments: { id: 7 } }, { name: 'look_up' }] };

/** Each runs one round of tool calls through an official SDK, and returns the final text. */
const conversations = {
  async chat({ baseUrls, token }, stream) {
    const { completions } = new OpenAI({ baseURL: baseUrls.chat, apiKey: token }).chat;
    const ask = async (messages) => {
      const body = { model: 'scripted', messages, tools: [{ type: 'function', function: tool }] };
      return (await (stream ? completions.stream(body).finalChatCompletion() : completions.create(body))).choices[0]
        .message;
    };
    const opening = [
      { role: 'system', content: 'Be brief.' },
      { role: 'user', content: [{ type: 'text', text: 'Where is it?' }] },
    ];
    const first = await ask(opening);
    const results = first.tool_calls.map(({ id }) => ({ role: 'tool', tool_call_id: id, content: 'é' }));
    return (await ask([...opening, first, ...results])).content;
  },
  async responses({ baseUrls, token }, stream) {
    const { responses } = new OpenAI({ baseURL: baseUrls.responses, apiKey: token });
    const ask = (input) => {
      const body = { model: 'scripted', instructions: 'Be brief.', input, tools: [{ type: 'function', ...tool }] };
      return stream ? responses.stream(body).finalResponse() : responses.create(body);
    };
    const { output } = await ask('Where is it?');
    const results = output.slice(1).map(({ call_id }) => ({ type: 'function_call_output', call_id, output: 'é' }));
    return (await ask([{ role: 'user', content: 'Where is it?' }, ...output, ...results])).output[0].content[0].text;
  },
  async messages({ baseUrls, token }, stream) {
    const client = new Anthropic({ baseURL: baseUrls.messages, apiKey: token });
    const tools = [{ name: tool.name, description: tool.description, input_schema: tool.parameters }];
    const ask = (messages) => {
      const body = { model: 'scripted', max_tokens: 99, system: 'Be brief.', messages, tools };
      return stream ? client.messages.stream(body).finalMessage() : client.messages.create(body);
    };
    const opening = { role: 'user', content: 'Where is it?' };
    const { content } = await ask([opening]);
    const results = content.slice(1).map(({ id }) => ({ type: 'tool_result', tool_use_id: id, content: 'é' }));
    return (await ask([opening, { role: 'assistant', content }, { role: 'user', content: results }])).content[0].text;
  },
};

describe.each(['chat', 'responses', 'messages'])('on %s', (wire) => {
  test.each([false, true])('the official SDK completes a round of tool calls (stream: %s)', async (stream) => {
    const channel = recorder.open({ script });
    expect(await conversations[wire](channel, stream)).toBe('Found é 📦');

    const [first, second] = modelCalls(channel.exchanges, {});
    const { toolCalls } = first.reply;
    expect(first.reply).toMatchObject({ text: 'Looking.', stop: 'tool_calls', usage: { input: 6, output: 8 } });
    expect(toolCalls.map((call) => call.arguments)).toEqual(['{"id":7}', '{}']);
    expect(toolCalls[0].id).not.toBe(toolCalls[1].id);
    expect(second.reply).toMatchObject({ text: 'Found é 📦', stop: 'end' });
    expect(second.request).toMatchObject({ model: 'scripted', stream, tools: [tool] });
    expect(second.request.messages).toEqual([
      { role: 'system', text: 'Be brief.' },
      { role: 'user', text: 'Where is it?' },
      { role: 'assistant', text: 'Looking.', toolCalls },
      ...toolCalls.map(({ id }) => ({ role: 'tool', callId: id, text: 'é' })),
    ]);
  });

  test('ids differ between requests, and the same request gets the same bytes', async () => {
    const channel = recorder.open({ script });
    const model = createModel(channel, { name: 'scripted', wire });
    const [a, b] = await Promise.all(['a', 'b', 'a'].map((prompt) => model.ask({ prompt })));
    expect(a.reply.toolCalls[0].id).not.toBe(b.reply.toolCalls[0].id);
    expect(channel.exchanges[2].response).toEqual(channel.exchanges[0].response);
  });

  test.each([
    ['outage', { stop: 'failed', error: expect.stringContaining('503') }],
    ['refusal', { stop: 'refusal', text: expect.stringContaining('unable') }],
    ['empty', { stop: 'end', text: '' }],
    ['cut_off', { stop: 'length', text: expect.stringMatching(/^\{[^}]*$/) }],
    ['both_verdicts', { stop: 'end', text: expect.stringMatching(/PASS.*FAIL$/s) }],
  ])('an injected %s takes the place of the reply, streamed or not, and is marked', async (fault, reply) => {
    const faults = [fault, fault];
    const channel = recorder.open({ script: () => ({ text: 'PASS' }), inject: () => faults.pop() });
    for (const stream of [false, true, false]) await channel.send({ wire, body: JSON.stringify({ stream }) });
    expect(channel.exchanges.map(readReply)).toMatchObject([reply, reply, { text: 'PASS' }]);
    expect(channel.exchanges.map(({ injected }) => injected)).toEqual([fault, fault, undefined]);
    expect(channel.fatal).toBeUndefined();
  });
});

test('a script that throws is reported as that, not as an outage', async () => {
  const channel = recorder.open({ script: () => JSON.parse('{') });
  const call = await createModel(channel, { name: 'scripted', wire: 'chat' }).ask({ prompt: 'Hello' });
  expect(call).toMatchObject({ status: 400, reply: { stop: 'failed' } });
  expect(channel.fatal).toMatchObject({ code: 'input', message: expect.stringContaining('script threw') });
});
