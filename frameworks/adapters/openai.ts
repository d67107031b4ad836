import type { OpenAI } from 'openai';
import { messageOf } from '../../harness/base/error.js';
import { defineFramework } from '../define.js';
import type { AgentJob, CallTool } from '../types.js';

/** A conversation in one wire format. Each reply goes back whole, because providers check the reasoning in it. */
interface Conversation {
  ask(): Promise<{ text: string; calls: { id: string; name: string; arguments: string }[] }>;
  addResult(id: string, text: string): void;
}

export default defineFramework({
  name: 'openai',
  wire: 'chat',
  otherWires: ['responses'],
  packages: ['openai'],
  async run(job, callTool, signal) {
    const { OpenAI } = await import('openai');
    const client = new OpenAI({ baseURL: job.baseUrl, apiKey: job.token, maxRetries: 0 });
    const conversation = (job.wire === 'responses' ? inResponses : inChat)(client, job, signal);

    for (let turn = 0; turn < job.maxTurns; turn++) {
      const { text, calls } = await conversation.ask();
      if (calls.length === 0) return { ending: 'answered', answer: text };
      for (const call of calls) conversation.addResult(call.id, await runTool(callTool, call.name, call.arguments));
    }
    return { ending: 'turn_limit' };
  },
});

function inChat(client: OpenAI, job: AgentJob, signal: AbortSignal): Conversation {
  const tools = job.tools.map((tool): OpenAI.ChatCompletionTool => ({ type: 'function', function: tool }));
  const messages: OpenAI.ChatCompletionMessageParam[] = [{ role: 'user', content: job.prompt }];
  return {
    async ask() {
      const request = { model: job.model, messages, ...(tools.length > 0 && { tools }) };
      const reply = (await client.chat.completions.create(request, { signal })).choices?.[0]?.message;
      if (!reply) throw new Error('The reply holds no message.');
      const calls = (reply.tool_calls ?? []).filter((call) => call.type !== 'custom');
      messages.push({ ...reply, role: 'assistant', tool_calls: calls });
      return {
        text: reply.content ?? reply.refusal ?? '',
        calls: calls.map((call) => ({ ...call.function, id: call.id })),
      };
    },
    addResult: (id, content) => messages.push({ role: 'tool', tool_call_id: id, content }),
  };
}

function inResponses(client: OpenAI, job: AgentJob, signal: AbortSignal): Conversation {
  // This format would otherwise make every property of a tool's schema required.
  const tools = job.tools.map((tool): OpenAI.Responses.Tool => ({ type: 'function', ...tool, strict: false }));
  const input: OpenAI.Responses.ResponseInput = [{ role: 'user', content: job.prompt }];
  return {
    async ask() {
      const request = { model: job.model, input, ...(tools.length > 0 && { tools }) };
      const { output } = await client.responses.create(request, { signal });
      if (!Array.isArray(output)) throw new Error('The reply holds no message.');
      input.push(...(output as OpenAI.Responses.ResponseInput));
      const parts = output.flatMap((item) => (item.type === 'message' ? item.content : []));
      return {
        text: parts.map((part) => (part.type === 'refusal' ? part.refusal : part.text)).join(''),
        calls: output.flatMap((item) => (item.type === 'function_call' ? { ...item, id: item.call_id } : [])),
      };
    },
    addResult: (id, output) => input.push({ type: 'function_call_output', call_id: id, output }),
  };
}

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
