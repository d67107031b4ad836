import type { JsonObject } from '../../harness/base/json.js';
import { defineFramework } from '../define.js';

export default defineFramework({
  name: 'ai-sdk',
  wire: 'chat',
  otherWires: ['responses'],
  packages: ['ai', '@ai-sdk/openai', 'zod'],
  async run(job, callTool, signal) {
    const { generateText, jsonSchema, stepCountIs, tool } = await import('ai');
    const { createOpenAI } = await import('@ai-sdk/openai');

    const tools = job.tools.map(({ name, description, parameters }) => {
      const inputSchema = jsonSchema<JsonObject>(parameters);
      return [name, tool({ description, inputSchema, execute: (args) => callTool(name, args) })] as const;
    });
    const provider = createOpenAI({ baseURL: job.baseUrl, apiKey: job.token });
    const responses = job.wire === 'responses';
    const result = await generateText({
      model: responses ? provider.responses(job.model) : provider.chat(job.model),
      // By default it sends only the ids of earlier replies, which a server that stores none cannot look up.
      ...(responses && { providerOptions: { openai: { store: false } } }),
      prompt: job.prompt,
      tools: Object.fromEntries(tools),
      stopWhen: stepCountIs(job.maxTurns),
      maxRetries: 0,
      abortSignal: signal,
    });

    const wantedMore = result.steps.length >= job.maxTurns && (result.steps.at(-1)?.toolCalls.length ?? 0) > 0;
    return wantedMore ? { ending: 'turn_limit' } : { ending: 'answered', answer: result.text };
  },
});
