import type { JsonObject } from '../../harness/base/json.js';
import type { Message, StopReason, ToolCall, Usage } from '../types.js';
import { amount, argumentsText, contentText, errorOf, object, objects, string } from './fields.js';
import { emptyReading, type Reader, type ReplySoFar } from './reader.js';

const lastEvents = new Set(['response.completed', 'response.incomplete', 'response.failed']);

function toolCallOf(item: JsonObject): ToolCall {
  return { id: string(item.call_id), name: string(item.name), arguments: argumentsText(item.arguments) };
}

/** Here a tool call is an item of its own; it joins the assistant's message before it. */
function conversationOf(items: JsonObject[]): Message[] {
  const messages: Message[] = [];
  for (const item of items) {
    const last = messages.at(-1);
    const text = contentText(item.content);
    if (item.type === 'function_call') {
      if (last?.role === 'assistant') last.toolCalls.push(toolCallOf(item));
      else messages.push({ role: 'assistant', text: '', toolCalls: [toolCallOf(item)] });
    } else if (item.type === 'function_call_output') {
      messages.push({ role: 'tool', callId: string(item.call_id), text: contentText(item.output) });
    } else if (item.role === 'assistant') messages.push({ role: 'assistant', text, toolCalls: [] });
    else if (item.role) messages.push({ role: item.role === 'user' ? 'user' : 'system', text });
  }
  return messages;
}

function usageOf(usage: JsonObject): Usage | null {
  const [input, output] = [amount(usage.input_tokens), amount(usage.output_tokens)];
  if (input === null || output === null) return null;
  return {
    input,
    output,
    cached: amount(object(usage.input_tokens_details).cached_tokens) ?? 0,
    reasoning: amount(object(usage.output_tokens_details).reasoning_tokens) ?? 0,
  };
}

function stopOf(response: JsonObject, refused: boolean): StopReason | null {
  if (response.status === 'failed' || response.status === 'cancelled') return 'failed';
  if (refused || object(response.incomplete_details).reason === 'content_filter') return 'refusal';
  if (response.status === 'incomplete') return 'length';
  return Array.isArray(response.output) && (response.status ?? 'completed') === 'completed' ? 'end' : null;
}

function reply(response: JsonObject): ReplySoFar {
  const ofType = (wanted: string): JsonObject[] => objects(response.output).filter(({ type }) => type === wanted);
  const parts = ofType('message').flatMap(({ content }) => objects(content));
  const refusal = parts.map((part) => string(part.refusal)).join('');
  return {
    text: contentText(parts) + refusal,
    reasoning: ofType('reasoning').reduce(
      (text, item) => text + (contentText(item.content) || contentText(item.summary)),
      '',
    ),
    toolCalls: ofType('function_call').map(toolCallOf),
    stop: stopOf(response, refusal !== ''),
    usage: usageOf(object(response.usage)),
    reportedCost: amount(object(response.usage).cost),
    error: errorOf(response.error),
  };
}

/** What had arrived of a stream whose last event, which repeats everything, is missing or empty. */
function fromDeltas(events: JsonObject[]): ReplySoFar {
  const reading = emptyReading();
  for (const event of events) {
    const [type, delta, item] = [string(event.type), string(event.delta), object(event.item)];
    const call = reading.toolCalls.at(-1);
    if (type === 'response.output_text.delta' || type === 'response.refusal.delta') reading.text += delta;
    else if (type.startsWith('response.reasoning')) reading.reasoning += delta;
    else if (type === 'response.function_call_arguments.delta' && call) call.arguments += delta;
    else if (type === 'response.output_item.added' && item.type === 'function_call') {
      reading.toolCalls.push(toolCallOf(item));
    } else if (type === 'error' || event.error) reading.error ??= errorOf(event.error ?? event);
  }
  return reading;
}

export const responses: Reader = {
  request(body) {
    const items = typeof body.input === 'string' ? [{ role: 'user', content: body.input }] : objects(body.input);
    const system = body.instructions ? [{ role: 'system', content: body.instructions }] : [];
    return {
      messages: conversationOf([...system, ...items]),
      tools: objects(body.tools).map((tool) => ({
        name: string(tool.name ?? tool.type),
        description: string(tool.description),
        parameters: object(tool.parameters),
      })),
    };
  },

  reply,

  stream(events) {
    const last = events.findLast(({ type }) => lastEvents.has(string(type)));
    if (!last) return fromDeltas(events);
    const response = { output: [], ...object(last.response) };
    if (objects(response.output).length > 0) return reply(response);
    const { text, reasoning, toolCalls } = fromDeltas(events);
    return { ...reply(response), text, reasoning, toolCalls };
  },
};
