import type { JsonObject } from '../../harness/base/json.js';
import type { ToolCall } from '../types.js';
import { halves, type Speech, type Writer } from './writer.js';

const finishReasons = { end: 'stop', tool_calls: 'tool_calls', length: 'length', refusal: 'content_filter' };

function envelope({ id, model }: Speech, object: string): JsonObject {
  return { id: `chatcmpl-${id}`, object, created: 0, model };
}

function usageOf({ usage: { input, output } }: Speech): JsonObject {
  return { prompt_tokens: input, completion_tokens: output, total_tokens: input + output };
}

function toolCallOf({ id, name, arguments: given }: ToolCall): JsonObject {
  return { id, type: 'function', function: { name, arguments: given } };
}

export const chatWriter: Writer = {
  reply(speech) {
    const { text, toolCalls } = speech;
    const said = toolCalls.length > 0 ? { content: text || null, tool_calls: toolCalls.map(toolCallOf) } : {};
    const message = { role: 'assistant', content: text, ...said } as JsonObject;
    return {
      ...envelope(speech, 'chat.completion'),
      choices: [{ index: 0, message, finish_reason: finishReasons[speech.stop] }],
      usage: usageOf(speech),
    };
  },

  stream(speech) {
    const chunk = (delta: JsonObject, finish: string | null = null): JsonObject => ({
      choices: [{ index: 0, delta, finish_reason: finish }],
    });
    const chunks = [
      chunk({ role: 'assistant', content: '' }),
      ...halves(speech.text).map((content) => chunk({ content })),
      ...speech.toolCalls.flatMap((call, index) => [
        chunk({ tool_calls: [{ index, ...toolCallOf({ ...call, arguments: '' }) }] }),
        chunk({ tool_calls: [{ index, function: { arguments: call.arguments } }] }),
      ]),
      chunk({}, finishReasons[speech.stop]),
      { choices: [], usage: usageOf(speech) },
    ];
    const head = envelope(speech, 'chat.completion.chunk');
    return `${chunks.map((rest) => `data: ${JSON.stringify({ ...head, ...rest })}\n\n`).join('')}data: [DONE]\n\n`;
  },
};
