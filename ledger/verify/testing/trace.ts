// The parts of a trace, written by hand, so that a test of one check shows all that the check reads.
import { expect } from 'vitest';

const TOOLS = [{ type: 'function', function: { name: 'deliver', parameters: { type: 'object' } } }];

/** A model call on the chat wire. `shown` are the tool results in its request, and `asks` the tools in its reply. */
export function exchange({ says = '', asks = [], shown = [], tools = TOOLS, model = 'small', stop = 'stop' } = {}) {
  const messages = shown.map((content) => ({ role: 'tool', tool_call_id: 'call_0', content }));
  const tool_calls = asks.map(([name, sent = {}]) => ({
    id: 'call_0',
    type: 'function',
    function: { name, arguments: JSON.stringify(sent) },
  }));
  const choices = [{ index: 0, message: { role: 'assistant', content: says, tool_calls }, finish_reason: stop }];
  return {
    type: 'exchange',
    attempt: 1,
    wire: 'chat',
    request: { path: '/v1/chat/completions', body: JSON.stringify({ model, messages, tools }) },
    response: { status: 200, headers: { 'content-type': 'application/json' }, body: JSON.stringify({ choices }) },
  };
}

export const toolCall = (name = 'deliver', given = {}) => ({ type: 'tool_call', name, arguments: given });

export const toolResult = (told, threw = false) => ({ type: 'tool_result', text: JSON.stringify(told), threw });

/** Model calls are numbered in order, unless they have a number. */
export function traceOf(events, end = {}, start = {}) {
  let calls = 0;
  return {
    start: { plan: 'digest', cell: 'real', framework: 'openai', seed: 1, attempt: 1, ...start },
    events: events.map((event) => (event.type === 'exchange' ? { call: ++calls, ...event } : event)),
    end: { ending: 'answered', answer: null, ...end },
  };
}

/** Matches a check's sentences: just one that holds `text`, or none if there is no text. */
export const saying = (text) => (text ? [expect.stringContaining(text)] : []);
