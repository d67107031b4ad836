import type { JsonObject } from '../../harness/base/json.js';
import type { Message, StopReason, ToolCall, Usage } from '../types.js';
import { amount, argumentsText, contentText, errorOf, object, objects, string } from './fields.js';
import type { Reader, ReplySoFar } from './reader.js';

const stops = new Map<string, StopReason>([
  ['max_tokens', 'length'],
  ['model_context_window_exceeded', 'length'],
  ['refusal', 'refusal'],
]);

function toolCallsOf(blocks: JsonObject[]): ToolCall[] {
  return blocks
    .filter(({ type }) => type === 'tool_use')
    .map((block) => ({
      id: string(block.id),
      name: string(block.name),
      arguments: string(block.partial_json) || argumentsText(block.input),
    }));
}

function messagesOf({ role, content }: JsonObject): Message[] {
  const text = contentText(content);
  if (role === 'assistant') return [{ role, text, toolCalls: toolCallsOf(objects(content)) }];
  const results = objects(content)
    .filter(({ type }) => type === 'tool_result')
    .map((block): Message => ({ role: 'tool', callId: string(block.tool_use_id), text: contentText(block.content) }));
  return text || results.length === 0 ? [...results, { role: 'user', text }] : results;
}

/** This format alone counts the tokens read from and written to the cache apart from `input_tokens`. */
function usageOf(usage: JsonObject): Usage | null {
  const [fresh, output] = [amount(usage.input_tokens), amount(usage.output_tokens)];
  if (fresh === null || output === null) return null;
  const cached = amount(usage.cache_read_input_tokens) ?? 0;
  const cacheWrite = amount(usage.cache_creation_input_tokens) ?? 0;
  const reasoning = amount(object(usage.output_tokens_details).thinking_tokens) ?? 0;
  return { input: fresh + cached + cacheWrite, output, cached, reasoning, ...(cacheWrite ? { cacheWrite } : {}) };
}

function readingOf(message: JsonObject, complete: boolean): ReplySoFar {
  const blocks = objects(message.content);
  return {
    text: contentText(blocks),
    reasoning: blocks.map(({ thinking }) => string(thinking)).join(''),
    toolCalls: toolCallsOf(blocks),
    stop: complete ? (stops.get(string(message.stop_reason)) ?? 'end') : null,
    usage: usageOf(object(message.usage)),
    reportedCost: amount(object(message.usage).cost),
    error: errorOf(message.error),
  };
}

export const messages: Reader = {
  request(body) {
    const system: Message[] = body.system ? [{ role: 'system', text: contentText(body.system) }] : [];
    return {
      messages: system.concat(objects(body.messages).flatMap(messagesOf)),
      tools: objects(body.tools).map((tool) => ({
        name: string(tool.name),
        description: string(tool.description),
        parameters: object(tool.input_schema),
      })),
    };
  },

  reply: (body) => readingOf(body, Array.isArray(body.content)),

  stream(events) {
    const blocks = new Map<unknown, JsonObject>();
    const usage: JsonObject = {};
    const message: JsonObject = { usage };
    for (const event of events) {
      const delta = object(event.delta);
      if (event.type === 'content_block_start') blocks.set(event.index, object(event.content_block));
      else if (event.type === 'message_delta') message.stop_reason = delta.stop_reason ?? message.stop_reason ?? null;
      else if (event.error) message.error = event.error;
      const block = event.type === 'content_block_delta' && blocks.get(event.index);
      if (block)
        for (const key of ['text', 'thinking', 'partial_json']) block[key] = string(block[key]) + string(delta[key]);
      // Counts are cumulative, and a later event sends null for those that it does not repeat.
      for (const [name, value] of Object.entries(object(event.usage ?? object(event.message).usage))) {
        if (value !== null) usage[name] = value;
      }
    }
    const complete = Boolean(message.stop_reason) || events.some(({ type }) => type === 'message_stop');
    return readingOf({ ...message, content: [...blocks.values()] }, complete);
  },
};
