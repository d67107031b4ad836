import type { MessageParam, Tool, ToolResultBlockParam } from '@anthropic-ai/sdk/resources';
import { messageOf } from '../../harness/base/error.js';
import type { JsonObject } from '../../harness/base/json.js';
import { defineFramework } from '../define.js';

/** The messages format has no default. */
const MAX_TOKENS = 4096;

export default defineFramework({
  name: 'anthropic',
  wire: 'messages',
  packages: ['@anthropic-ai/sdk'],
  async run(job, callTool, signal) {
    const { Anthropic } = await import('@anthropic-ai/sdk');
    const client = new Anthropic({ baseURL: job.baseUrl, apiKey: job.token, maxRetries: 0 });
    const tools = job.tools.map(({ name, description, parameters }): Tool => {
      return { name, description, input_schema: parameters as Tool.InputSchema };
    });
    const messages: MessageParam[] = [{ role: 'user', content: job.prompt }];

    for (let turn = 0; turn < job.maxTurns; turn++) {
      const request = { model: job.model, max_tokens: MAX_TOKENS, messages, ...(tools.length > 0 && { tools }) };
      const { content } = await client.messages.create(request, { signal });
      if (!Array.isArray(content)) throw new Error('The reply holds no message.');
      const calls = content.filter((block) => block.type === 'tool_use');
      if (calls.length === 0) {
        return {
          ending: 'answered',
          answer: content.map((block) => (block.type === 'text' ? block.text : '')).join(''),
        };
      }

      const results: ToolResultBlockParam[] = [];
      for (const { id, name, input } of calls) {
        const outcome = await callTool(name, input as JsonObject).then(
          (text) => ({ content: text }),
          (error) => ({ content: messageOf(error), is_error: true }),
        );
        results.push({ type: 'tool_result', tool_use_id: id, ...outcome });
      }
      messages.push({ role: 'assistant', content }, { role: 'user', content: results });
    }
    return { ending: 'turn_limit' };
  },
});
