import { brotliCompressSync, gzipSync } from 'node:zlib';
import { chunk, completion, data, SSE } from './endpoint.js';

const DONE = 'data: [DONE]\n\n';
const usage = { input: 10, output: 5, cached: 0, reasoning: 0 };
const fn = (name, given, rest = {}) => ({ ...rest, function: { name, arguments: given } });
const calls = (...deltas) => deltas.map((delta) => chunk({ tool_calls: [delta] })).join('');
const called = (...list) => ({
  stop: 'tool_calls',
  text: '',
  toolCalls: list.map(([id, name, given]) => ({ id, name, arguments: given })),
});
const whole = (value, reply, rest) => ({ body: JSON.stringify(value), reply, ...rest });
const stream = (body, reply, rest) => ({ body, headers: SSE, reply, ...rest });
const events = (...list) => list.map((event) => `event: ${event.type}\n${data(event)}`).join('');
const hello = chunk({ content: 'Hé' }) + chunk({ content: 'llo 📦' });
const stop = chunk({}, 'stop') + DONE;
const said = { text: 'Héllo 📦', stop: 'end' };
const midCharacter = Buffer.from(hello).indexOf('📦') + 2;
const twoCalls = called(['a', 'verify', '{"x":1}'], ['b', 'deliver', '{}']);

const opening = [
  { type: 'message_start', message: { usage: { input_tokens: 3, cache_read_input_tokens: 7, output_tokens: 1 } } },
  { type: 'content_block_start', index: 0, content_block: { type: 'text', text: '' } },
  { type: 'ping' },
  { type: 'content_block_delta', index: 0, delta: { type: 'text_delta', text: 'Hi' } },
];
const textDelta = { type: 'response.output_text.delta', delta: 'Hi' };
const [messages, responses] = [{ wire: 'messages' }, { wire: 'responses' }];

/**
 * Replies that real endpoints send, each with what must be read from it. `splitAt` sends the body in two pieces,
 * `cutAt` breaks the connection there, and `encode` compresses it.
 */
export const shapes = {
  reasoning_content: whole(completion({ content: 'A', reasoning_content: 'Hm' }), {
    text: 'A',
    reasoning: 'Hm',
    usage,
  }),
  'reasoning twice': stream(chunk({ reasoning: 'Hm', reasoning_details: [{ text: 'Hm' }] }) + stop, {
    reasoning: 'Hm',
  }),
  'null content beside a tool call': whole(
    completion({ content: null, tool_calls: [fn('verify', '{}', { id: 'a' })] }),
    called(['a', 'verify', '{}']),
  ),
  'empty content beside a tool call': whole(
    completion({ content: '', tool_calls: [fn('verify', '{}', { id: 'a' })] }),
    called(['a', 'verify', '{}']),
  ),
  'a whole tool call in one chunk': stream(
    calls(fn('verify', '{"x":1}', { id: 'a', index: 0 })) + stop,
    called(['a', 'verify', '{"x":1}']),
  ),
  'a name first and its arguments later': stream(
    calls(fn('verify', undefined, { id: 'a', index: 0 }), fn(undefined, '{}', { index: 0 })) + stop,
    called(['a', 'verify', '{}']),
  ),
  'empty arguments': stream(calls(fn('verify', '', { id: 'a', index: 0 })) + stop, called(['a', 'verify', ''])),
  'tool-call deltas with no index': stream(
    calls(fn('verify', '{"x"', { id: 'a' }), fn(undefined, ':1}'), fn('deliver', '{}', { id: 'b' })) + stop,
    twoCalls,
  ),
  'two tool calls at index 0': stream(
    calls(
      fn('verify', '{"x":1}', { id: 'a', index: 0 }),
      fn('deliver', '{', { id: 'b', index: 0 }),
      fn('', '}', { index: 0 }),
    ) + stop,
    twoCalls,
  ),
  'interleaved tool calls': stream(
    calls(
      fn('verify', '{"x"', { id: 'a', index: 0 }),
      fn('deliver', '{}', { id: 'b', index: 1 }),
      fn('', ':1}', { index: 0 }),
    ) + stop,
    twoCalls,
  ),
  'finish_reason twice': stream(hello + chunk({}, 'length') + stop, { ...said, stop: 'length' }),
  'usage in a last chunk with no choices': stream(
    hello + chunk({}, 'stop') + data({ choices: [], usage: { prompt_tokens: 10, completion_tokens: 5 } }) + DONE,
    { ...said, usage },
  ),
  'no usage': stream(hello + stop, { ...said, usage: null }),
  'usage.cost, cached and reasoning tokens': whole(
    completion(
      {},
      {
        usage: {
          prompt_tokens: 10,
          completion_tokens: 5,
          cost: 0.25,
          prompt_tokens_details: { cached_tokens: 4 },
          completion_tokens_details: { reasoning_tokens: 2 },
        },
      },
    ),
    { reportedCost: 0.25, usage: { ...usage, cached: 4, reasoning: 2 } },
  ),
  'a cost in a header': whole(
    completion({}),
    { reportedCost: 1.5e-5 },
    { headers: { 'x-litellm-response-cost': '1.5e-05' } },
  ),
  'comments and keep-alives': stream(`: PROCESSING\n\n\n\n${hello}: ping\n\n${stop}`, said),
  'blank lines before JSON': {
    body: `\n \n${JSON.stringify(completion({ content: 'A' }))}`,
    reply: { text: 'A', stop: 'end' },
  },
  CRLF: stream((hello + stop).replaceAll('\n', '\r\n'), said),
  'a character split across chunks': stream(hello + stop, said, { splitAt: midCharacter }),
  'gzip JSON': whole(completion({ content: said.text }), said, {
    headers: { 'content-encoding': 'gzip' },
    encode: gzipSync,
  }),
  'a gzip stream': stream(hello + stop, said, {
    headers: { ...SSE, 'content-encoding': 'gzip' },
    encode: gzipSync,
    splitAt: 30,
  }),
  brotli: whole(completion({ content: said.text }), said, {
    headers: { 'content-encoding': 'br' },
    encode: brotliCompressSync,
  }),
  'an error under status 200': whole({ error: { message: 'Busy' } }, { stop: 'failed', error: 'Busy' }),
  'an error in the middle of a stream': stream(hello + data({ error: { message: 'Busy' } }) + DONE, {
    ...said,
    stop: 'failed',
    error: 'Busy',
  }),
  'a stream that stops without [DONE]': stream(hello, { ...said, stop: 'cut_off' }),
  'a finished stream without [DONE]': stream(hello + chunk({}, 'stop'), said),
  'a connection that breaks within a character': stream(
    hello,
    { text: 'Hé', stop: 'cut_off' },
    { cutAt: midCharacter },
  ),
  'a connection that breaks within JSON': whole(completion({}), { stop: 'cut_off' }, { cutAt: 20 }),
  'length with null content': whole(
    { choices: [{ message: { content: null }, finish_reason: 'length' }] },
    { text: '', stop: 'length' },
  ),
  'a refusal': whole(completion({ content: null, refusal: 'No.' }), { text: 'No.', stop: 'refusal' }),
  'a web page': { body: '<html>Sign in</html>', headers: { 'content-type': 'text/html' }, reply: { stop: 'failed' } },
  '429 with seconds': whole(
    { error: 'Slow down' },
    { stop: 'failed', error: 'HTTP 429: Slow down' },
    { status: 429, headers: { 'retry-after': '7' } },
  ),
  '429 with a date': whole(
    {},
    { stop: 'failed' },
    { status: 429, headers: { 'retry-after': 'Wed, 21 Oct 2099 07:28:00 GMT' } },
  ),

  'messages: thinking and a cache': whole(
    {
      content: [
        { type: 'thinking', thinking: 'Hm' },
        { type: 'text', text: 'A' },
      ],
      stop_reason: 'max_tokens',
      usage: { input_tokens: 1, cache_read_input_tokens: 7, cache_creation_input_tokens: 2, output_tokens: 5 },
    },
    { text: 'A', reasoning: 'Hm', stop: 'length', usage: { ...usage, cached: 7, cacheWrite: 2 } },
    messages,
  ),
  'messages: a tool call with no input, and null counts': stream(
    events(
      ...opening,
      {
        type: 'content_block_start',
        index: 1,
        content_block: { type: 'tool_use', id: 'a', name: 'verify', input: {} },
      },
      { type: 'content_block_delta', index: 1, delta: { type: 'input_json_delta', partial_json: '' } },
      { type: 'message_delta', delta: { stop_reason: 'tool_use' }, usage: { input_tokens: null, output_tokens: 5 } },
      { type: 'message_stop' },
    ),
    { ...called(['a', 'verify', '{}']), text: 'Hi', usage: { ...usage, cached: 7 } },
    messages,
  ),
  'messages: an error event': stream(
    events(...opening, { type: 'error', error: { message: 'Overloaded' } }),
    { text: 'Hi', stop: 'failed', error: 'Overloaded' },
    messages,
  ),
  'messages: a stream that stops': stream(events(...opening), { text: 'Hi', stop: 'cut_off' }, messages),
  'responses: only reasoning before the cap': whole(
    {
      status: 'incomplete',
      incomplete_details: { reason: 'max_output_tokens' },
      output: [{ type: 'reasoning', summary: [{ type: 'summary_text', text: 'Hm' }] }],
      usage: { input_tokens: 10, output_tokens: 5, output_tokens_details: { reasoning_tokens: 5 } },
    },
    { text: '', reasoning: 'Hm', stop: 'length', usage: { ...usage, reasoning: 5 } },
    responses,
  ),
  'responses: an error event': stream(
    events(textDelta, { type: 'error', message: 'Busy' }),
    { text: 'Hi', stop: 'failed', error: 'Busy' },
    responses,
  ),
  'responses: a failed response': stream(
    events({ type: 'response.failed', response: { status: 'failed', error: { message: 'Busy' } } }),
    { stop: 'failed', error: 'Busy' },
    responses,
  ),
  'responses: a stream that stops': stream(events(textDelta), { text: 'Hi', stop: 'cut_off' }, responses),
};
