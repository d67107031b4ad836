import type { ChatCompletionMessageParam, ChatCompletionTool } from 'openai/resources';
import { messageOf } from '../../harness/base/error.js';
import { defineFramework } from '../define.js';
import type { CallTool } from '../types.js';

export default defineFramework({
  name: 'openai',
  wire: 'chat',
  packages: ['openai'],
  async run(job, callTool, signal) {
    const { OpenAI } = await import('openai');
    const client = new OpenAI({ baseURL: job.baseUrl, apiKey: job.token, maxRetries: 0 });
    const tools = job.tools.map((tool): ChatCompletionTool => ({ type: 'function', function: tool }));
    const messages: ChatCompletionMessageParam[] = [{ role: 'user', content: job.prompt }];

    for (let turn = 0; turn < job.maxTurns; turn++) {
      const request = { model: job.model, messages, ...(tools.length > 0 && { tools }) };
      const completion = await client.chat.completions.create(request, { signal });
      const reply = completion.choices?.[0]?.message;
      if (!reply) throw new Error('The reply holds no message.');
      const calls = (reply.tool_calls ?? []).filter((call) => call.type !== 'custom');
      if (calls.length === 0) return { ending: 'answered', answer: reply.content ?? reply.refusal ?? '' };

      messages.push({ role: 'assistant', content: reply.content, tool_calls: calls });
      for (const { id, function: call } of calls) {
        messages.push({ role: 'tool', tool_call_id: id, content: await runTool(callTool, call.name, call.arguments) });
      }
    }
    return { ending: 'turn_limit' };
  },
});

async function runTool(callTool: CallTool, name: string, args: string): Promise<string> {
  let parsed: Parameters<CallTool>[1];
  try {
    parsed = JSON.parse(args || '{}');
  } catch {
    // The parser's own message differs between Node releases, and would break replay.
    return 'Error: The arguments are not valid JSON.';
  }
  return callTool(name, parsed).catch((error) => `Error: ${messageOf(error)}`);
}
