import type { JsonObject } from '../../harness/base/json.js';
import type { ToolCall } from '../types.js';
import { halves, namedEvents, type Speech, type Writer } from './writer.js';

const incompleteReasons = { end: null, tool_calls: null, length: 'max_output_tokens', refusal: 'content_filter' };

interface Item {
  whole: JsonObject & { id: string };
  empty: JsonObject;
  events: JsonObject[];
}

function messageItem({ id, text }: Speech): Item {
  const part = { type: 'output_text', text, annotations: [] };
  return {
    whole: { type: 'message', id: `msg_${id}`, role: 'assistant', status: 'completed', content: [part] },
    empty: { content: [] },
    events: [
      { type: 'response.content_part.added', part: { ...part, text: '' } },
      ...halves(text).map((delta) => ({ type: 'response.output_text.delta', delta })),
      { type: 'response.output_text.done', text },
      { type: 'response.content_part.done', part },
    ].map((event) => ({ ...event, content_index: 0 }) as JsonObject),
  };
}

function callItem({ id, name, arguments: given }: ToolCall): Item {
  return {
    whole: { type: 'function_call', id: `fc_${id}`, call_id: id, name, arguments: given, status: 'completed' },
    empty: { arguments: '' },
    events: [
      { type: 'response.function_call_arguments.delta', delta: given },
      { type: 'response.function_call_arguments.done', name, arguments: given },
    ],
  };
}

function itemsOf(speech: Speech): Item[] {
  const calls = speech.toolCalls.map(callItem);
  return speech.text || calls.length === 0 ? [messageItem(speech), ...calls] : calls;
}

function reply(speech: Speech): JsonObject {
  const reason = incompleteReasons[speech.stop];
  const { input, output } = speech.usage;
  return {
    id: `resp_${speech.id}`,
    object: 'response',
    created_at: 0,
    model: speech.model,
    status: reason ? 'incomplete' : 'completed',
    error: null,
    incomplete_details: reason ? { reason } : null,
    output: itemsOf(speech).map(({ whole }) => whole),
    usage: {
      input_tokens: input,
      input_tokens_details: { cached_tokens: 0 },
      output_tokens: output,
      output_tokens_details: { reasoning_tokens: 0 },
      total_tokens: input + output,
    },
  };
}

export const responsesWriter: Writer = {
  reply,

  stream(speech) {
    const response = reply(speech);
    const begun = { ...response, status: 'in_progress', incomplete_details: null, output: [], usage: null };
    const events: JsonObject[] = [
      { type: 'response.created', response: begun },
      ...itemsOf(speech).flatMap(({ whole, empty, events }, output_index) => [
        { type: 'response.output_item.added', output_index, item: { ...whole, ...empty, status: 'in_progress' } },
        ...events.map((event) => ({ ...event, output_index, item_id: whole.id })),
        { type: 'response.output_item.done', output_index, item: whole },
      ]),
      { type: `response.${response.status}`, response },
    ];
    return namedEvents(events.map((event, sequence_number) => ({ ...event, sequence_number })));
  },
};
