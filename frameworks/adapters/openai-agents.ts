import { messageOf } from '../../harness/base/error.js';
import type { JsonObject } from '../../harness/base/json.js';
import { defineFramework } from '../define.js';
import { distinctIds } from '../distinct-ids.js';

export default defineFramework({
  name: 'openai-agents',
  wire: 'chat',
  otherWires: ['responses'],
  packages: ['@openai/agents', 'openai', 'zod'],
  async run(job, callTool, signal) {
    const agents = await import('@openai/agents');
    const { OpenAI } = await import('openai');
    // Tracing is on by default, and sends every run to OpenAI.
    agents.setTracingDisabled(true);

    const client = new OpenAI({ baseURL: job.baseUrl, apiKey: job.token, maxRetries: 0 });
    const Model = job.wire === 'responses' ? agents.OpenAIResponsesModel : agents.OpenAIChatCompletionsModel;
    const model = new Model(client, job.model);
    const [getResponse, distinct] = [model.getResponse.bind(model), distinctIds()];
    model.getResponse = async (request) => {
      const response = await getResponse(request);
      for (const item of response.output) {
        if (item.type === 'function_call') item.callId &&= distinct(item.callId);
        else if (item.type === 'message') item.id &&= distinct(item.id);
      }
      return response;
    };
    const agent = new agents.Agent({
      name: 'agent',
      model,
      tools: job.tools.map(({ name, description, parameters }) =>
        agents.tool({
          name,
          description,
          parameters: parameters as never,
          strict: false,
          execute: (args) => callTool(name, args as JsonObject),
          // Newer releases keep the message from the model.
          errorFunction: (_, error) => `Error: ${messageOf(error)}`,
        }),
      ),
    });
    const runner = new agents.Runner({ tracingDisabled: true, toolNotFoundBehavior: 'return_error_to_model' });

    try {
      const result = await runner.run(agent, job.prompt, { maxTurns: job.maxTurns, signal });
      return { ending: 'answered', answer: result.finalOutput ?? '' };
    } catch (error) {
      if (error instanceof agents.MaxTurnsExceededError) return { ending: 'turn_limit' };
      throw error;
    }
  },
});
