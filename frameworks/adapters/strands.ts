import type { JsonObject } from '../../harness/base/json.js';
import { defineFramework } from '../define.js';

export default defineFramework({
  name: 'strands',
  wire: 'chat',
  packages: ['@strands-agents/sdk', 'openai', 'zod'],
  async run(job, callTool, signal) {
    const { Agent, FunctionTool } = await import('@strands-agents/sdk');
    const { OpenAIModel } = await import('@strands-agents/sdk/models/openai');
    const agent = new Agent({
      model: new OpenAIModel({
        api: 'chat',
        modelId: job.model,
        apiKey: job.token,
        clientConfig: { baseURL: job.baseUrl, maxRetries: 0 },
      }),
      tools: job.tools.map(
        ({ name, description, parameters }) =>
          new FunctionTool({
            name,
            description,
            inputSchema: parameters,
            callback: (args) => callTool(name, args as JsonObject),
          }),
      ),
      retryStrategy: null,
      printer: false,
    });

    const result = await agent.invoke(job.prompt, { limits: { turns: job.maxTurns }, cancelSignal: signal });
    if (result.stopReason === 'limitTurns') return { ending: 'turn_limit' };
    // The result's own `toString` would mix reasoning into the answer.
    const texts = result.lastMessage.content.map((block) => (block.type === 'textBlock' ? block.text : ''));
    return { ending: 'answered', answer: texts.join('') };
  },
});
