import { scriptedResponse } from '../scripted/model.js';
import { data, json, SSE, serve } from './endpoint.js';

/**
 * Loopback imitations of hosted providers. Each keeps the rules that public reports describe, and no others: `refuse`
 * gives the status and body of a refusal, and `adorn` adds what the provider puts in a chat completion.
 */
const refusal = (message, more = {}) => [400, { error: { message, type: 'invalid_request_error', ...more } }];
const google = (code, message, details) => [code, [{ error: { code, message, status: 'INVALID_ARGUMENT', details } }]];
const toolTurns = ({ messages }) => messages.filter(({ tool_calls }) => tool_calls?.length > 0);

export const SAID = {
  gpt: "Function tools with reasoning_effort are not supported for gpt-5.6 in /v1/chat/completions. To use function tools, use /v1/responses or set reasoning_effort to 'none'.",
  cap: "Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead.",
  credit: 'Your credit balance is too low to access the Anthropic API.',
  key: 'API key not valid. Please pass a valid API key.',
  signature: 'Function call is missing a thought_signature in functionCall parts.',
  content: 'The `reasoning_content` in the thinking mode must be passed back to the API.',
  details: 'The reasoning_details of an earlier turn must be preserved.',
};
export const noCredit = [400, { type: 'error', error: { type: 'invalid_request_error', message: SAID.credit } }];
export const geminiBusy = (retryDelay) =>
  google(429, 'You exceeded your current quota.', [
    { '@type': 'type.googleapis.com/google.rpc.RetryInfo', retryDelay },
  ]);

/** A model that thinks for this many tokens before it says anything, and whose thinking counts against the cap. */
const reasoning = (tokens) => ({
  wires: ['chat', 'responses'],
  refuse: ({ body }) => 'max_tokens' in body && refusal(SAID.cap, { param: 'max_tokens' }),
  adorn({ choices: [choice], usage }, body) {
    const thought = Math.min(tokens, body.max_completion_tokens ?? tokens);
    usage.completion_tokens_details = { reasoning_tokens: thought };
    usage.completion_tokens += thought;
    usage.total_tokens += thought;
    if (thought < tokens)
      Object.assign(choice, { message: { role: 'assistant', content: '' }, finish_reason: 'length' });
  },
});

export const providers = {
  reasoning,

  gpt: {
    ...reasoning(600),
    refuse({ wire, body }) {
      if (wire === 'chat' && body.tools && body.reasoning_effort !== 'none') return refusal(SAID.gpt);
      if (wire === 'chat') return reasoning(600).refuse({ body });
      // A call that comes back under its own id needs the reasoning that led to it.
      const items = Array.isArray(body.input) ? body.input : [];
      const bare = items.find(
        ({ type, id }) => type === 'function_call' && id && !items.some((item) => item.id === `rs_${id}`),
      );
      return bare && refusal(`Item '${bare.id}' was provided without its required 'reasoning' item.`);
    },
  },

  anthropic: { wires: ['messages'] },

  gemini: {
    base: '/v1beta/openai',
    refuse({ headers, body }) {
      if (headers.authorization?.includes('wrong')) return google(400, SAID.key, [{ reason: 'API_KEY_INVALID' }]);
      const unsigned = toolTurns(body).some(
        ({ tool_calls }) => !tool_calls[0].extra_content?.google?.thought_signature,
      );
      return unsigned && google(400, SAID.signature);
    },
    adorn(completion) {
      const [call] = completion.choices[0].message.tool_calls ?? [];
      if (call) call.extra_content = { google: { thought_signature: 'c2lnbmVk' } };
      completion.usage = { prompt_tokens: 20, completion_tokens: 424, total_tokens: 1016 };
    },
    streamsIndex: false,
  },

  deepseek: {
    refuse: ({ body }) => toolTurns(body).some((turn) => !turn.reasoning_content) && refusal(SAID.content),
    adorn: ({ choices: [{ message }] }) => Object.assign(message, { reasoning_content: 'Let me see.' }),
  },

  openrouter: {
    base: '/api/v1',
    refuse: ({ body }) =>
      toolTurns(body).some((turn) => !turn.reasoning_details) &&
      refusal('Provider returned error', { metadata: { raw: JSON.stringify({ error: { message: SAID.details } }) } }),
    adorn: ({ choices: [{ message }] }) =>
      Object.assign(message, {
        reasoning: 'Let me see.',
        reasoning_details: [{ type: 'reasoning.encrypted', data: 'c2VhbGVk' }],
      }),
  },

  azure: {
    ...reasoning(600),
    wires: ['chat'],
    base: '/openai/deployments/prod-1',
    query: '?api-version=2025-04-01-preview',
    refuse: (asked) =>
      asked.headers['api-key'] ? reasoning(600).refuse(asked) : [401, { error: { message: 'Access denied.' } }],
  },

  azureV1: { ...reasoning(600), base: '/openai/v1' },

  /** A local server that was started with no tool parser. */
  unparsed: {
    adorn({ choices: [choice] }) {
      const calls = choice.message.tool_calls?.map((call) => `<tool_call>${JSON.stringify(call.function)}</tool_call>`);
      if (calls)
        Object.assign(choice, { message: { role: 'assistant', content: calls.join('') }, finish_reason: 'stop' });
    },
  },
};

const paths = { chat: '/chat/completions', responses: '/responses', messages: '/messages' };

/** Serves a provider whose model follows `script`. `before` may refuse a request first, given how many there have been. */
export async function imitate(provider, script, before = () => {}) {
  const { base = '/v1', query = '', wires = ['chat'], refuse, adorn, streamsIndex = true } = provider;
  const { url, requests } = await serve((response, { url, headers, body: text }, count) => {
    const wire = wires.find((wire) => url === base + paths[wire] + query);
    if (!wire) return json(response, 404, { error: { message: 'Resource not found' } });
    const body = JSON.parse(text);
    const refused = before(count, body) || refuse?.({ wire, headers, body });
    if (refused) return json(response, ...refused);
    const answer = (body) => scriptedResponse(script, { wire, request: { path: url, body } });
    if (wire !== 'chat' && body.stream) return response.writeHead(200, SSE).end(answer(text).body);
    const reply = JSON.parse(answer(JSON.stringify({ ...body, stream: false })).body);
    if (wire === 'responses') reply.output = reply.output.flatMap(withReasoning);
    if (wire === 'chat') adorn?.(reply, body);
    if (!body.stream) return json(response, 200, reply);
    response.writeHead(200, SSE).end(streamOf(reply, streamsIndex));
  });
  return { baseUrl: url + base + query, requests };
}

function withReasoning(item) {
  const thought = { type: 'reasoning', id: `rs_${item.id}`, summary: [], encrypted_content: 'c2VhbGVk' };
  return item.type === 'function_call' ? [thought, item] : [item];
}

function streamOf({ choices: [{ message, finish_reason }], usage, ...head }, indexed) {
  const calls = message.tool_calls?.map((call, index) => (indexed ? { index, ...call } : call));
  const chunks = [
    { choices: [{ index: 0, delta: { ...message, tool_calls: calls } }] },
    { choices: [{ index: 0, delta: {}, finish_reason }], usage },
  ];
  return `${chunks.map((chunk) => data({ ...head, object: 'chat.completion.chunk', ...chunk })).join('')}data: [DONE]\n\n`;
}
