import type { Json, JsonObject } from '../../harness/base/json.js';
import type { Message, StopReason, ToolCall, Usage } from '../types.js';
import { amount, argumentsText, contentText, errorOf, object, objects, string } from './fields.js';
import { emptyReading, type Reader, type ReplySoFar } from './reader.js';

const stops = new Map<string, StopReason>([
  ['length', 'length'],
  ['content_filter', 'refusal'],
  ['error', 'failed'],
]);

function toolCallOf(call: JsonObject): ToolCall {
  const { name, arguments: given } = object(call.function);
  return { id: string(call.id), name: string(name), arguments: argumentsText(given) };
}

function messageOf(message: JsonObject): Message {
  const text = contentText(message.content);
  if (message.role === 'tool') return { role: 'tool', callId: string(message.tool_call_id), text };
  if (message.role === 'assistant') {
    return { role: 'assistant', text, toolCalls: objects(message.tool_calls).map(toolCallOf) };
  }
  return { role: message.role === 'system' || message.role === 'developer' ? 'system' : 'user', text };
}

function usageOf(usage: JsonObject): Usage | null {
  const [input, output] = [amount(usage.prompt_tokens), amount(usage.completion_tokens)];
  if (input === null || output === null) return null;
  const details = object(usage.prompt_tokens_details);
  const cacheWrite = amount(details.cache_write_tokens);
  // Gemini and xAI bill thinking that `completion_tokens` leaves out. Some gateways add cached input to the total alone.
  const rest = Math.max(0, (amount(usage.total_tokens) ?? 0) - input - output);
  const inCache = (amount(usage.cache_read_input_tokens) ?? 0) + (amount(usage.cache_creation_input_tokens) ?? 0);
  const unlisted = rest === inCache ? 0 : rest;
  const listed = amount(object(usage.completion_tokens_details).reasoning_tokens) ?? 0;
  const reasoning = Math.max(listed, unlisted);
  return {
    input,
    output: output + unlisted,
    cached: amount(details.cached_tokens) ?? 0,
    reasoning,
    ...(unlisted ? { unlisted: { output: unlisted, reasoning: reasoning - listed } } : {}),
    ...(cacheWrite ? { cacheWrite } : {}),
  };
}

/** Some endpoints send the same reasoning under two names, so only the first that is present counts. */
function reasoningOf(message: JsonObject): string {
  return string(message.reasoning_content) || string(message.reasoning) || contentText(message.reasoning_details);
}

/** Adds a whole completion or one chunk, which differ only in `key`, and returns its tool calls. */
function absorb(reading: ReplySoFar, body: JsonObject, key: 'message' | 'delta'): JsonObject[] {
  const choice = objects(body.choices).find(({ index }) => !index) ?? {};
  const message = object(choice[key]);
  reading.text += contentText(message.content) + string(message.refusal);
  reading.reasoning += reasoningOf(message);
  reading.usage = usageOf(object(body.usage)) ?? reading.usage;
  reading.reportedCost = amount(object(body.usage).cost) ?? reading.reportedCost;
  reading.error ??= errorOf(body.error ?? choice.error);
  if (message.refusal) reading.stop = 'refusal';
  if (choice.finish_reason && (reading.stop ?? 'end') === 'end') {
    reading.stop = stops.get(string(choice.finish_reason)) ?? 'end';
  }
  return objects(message.tool_calls);
}

/** `index` may be missing or reused, so a new id, or a new name where there are no ids, starts a new call. */
function joinToolCalls(deltas: JsonObject[]): ToolCall[] {
  const calls: { index: Json | undefined; call: ToolCall }[] = [];
  for (const delta of deltas) {
    const part = toolCallOf(delta);
    const index = delta.index ?? undefined;
    const open = calls.findLast(
      (known) => (index === undefined || known.index === index) && (!part.id || [part.id, ''].includes(known.call.id)),
    )?.call;
    if (!open || (!part.id && part.name && open.name && (open.arguments || open.name !== part.name))) {
      calls.push({ index, call: part });
      continue;
    }
    open.id ||= part.id;
    open.name ||= part.name;
    open.arguments += part.arguments;
  }
  return calls.map(({ call }) => call);
}

export const chat: Reader = {
  request: (body) => ({
    messages: objects(body.messages).map(messageOf),
    tools: objects(body.tools).map((tool) => {
      const { name, description, parameters } = object(tool.function);
      return { name: string(name), description: string(description), parameters: object(parameters) };
    }),
  }),

  reply(body) {
    const reading = emptyReading();
    reading.toolCalls = absorb(reading, body, 'message').map(toolCallOf);
    if (objects(body.choices).length > 0) reading.stop ??= 'end';
    return reading;
  },

  stream(events, done) {
    const reading = emptyReading();
    reading.toolCalls = joinToolCalls(events.flatMap((event) => absorb(reading, event, 'delta')));
    if (done) reading.stop ??= 'end';
    return reading;
  },
};
