import { type JsonObject, tryParse } from '../../harness/base/json.js';
import { halves, namedEvents, type Speech, type Writer } from './writer.js';

const stopReasons = { end: 'end_turn', tool_calls: 'tool_use', length: 'max_tokens', refusal: 'refusal' };

interface Block {
  whole: JsonObject;
  start: JsonObject;
  deltas: JsonObject[];
}

function blocksOf({ text, toolCalls }: Speech): Block[] {
  const said: Block = {
    whole: { type: 'text', text },
    start: { type: 'text', text: '' },
    deltas: halves(text).map((half) => ({ type: 'text_delta', text: half })),
  };
  const calls = toolCalls.map(({ id, name, arguments: given }) => ({
    whole: { type: 'tool_use', id, name, input: tryParse(given) ?? {} },
    start: { type: 'tool_use', id, name, input: {} },
    deltas: [{ type: 'input_json_delta', partial_json: given }],
  }));
  return text || calls.length === 0 ? [said, ...calls] : calls;
}

function reply(speech: Speech): JsonObject {
  return {
    id: `msg_${speech.id}`,
    type: 'message',
    role: 'assistant',
    model: speech.model,
    content: blocksOf(speech).map(({ whole }) => whole),
    stop_reason: stopReasons[speech.stop],
    stop_sequence: null,
    usage: { input_tokens: speech.usage.input, output_tokens: speech.usage.output },
  };
}

export const messagesWriter: Writer = {
  reply,

  stream(speech) {
    const usage = { input_tokens: speech.usage.input, output_tokens: 0 };
    return namedEvents([
      { type: 'message_start', message: { ...reply(speech), content: [], stop_reason: null, usage } },
      ...blocksOf(speech).flatMap(({ start, deltas }, index): JsonObject[] => [
        { type: 'content_block_start', index, content_block: start },
        ...deltas.map((delta) => ({ type: 'content_block_delta', index, delta })),
        { type: 'content_block_stop', index },
      ]),
      {
        type: 'message_delta',
        delta: { stop_reason: stopReasons[speech.stop], stop_sequence: null },
        usage: { output_tokens: speech.usage.output },
      },
      { type: 'message_stop' },
    ]);
  },
};
