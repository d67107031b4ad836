import type { JsonObject } from '../../harness/base/json.js';
import { defineFramework } from '../define.js';
import { distinctIds } from '../distinct-ids.js';

export default defineFramework({
  name: 'langgraph',
  wire: 'chat',
  otherWires: ['responses'],
  packages: ['@langchain/langgraph', '@langchain/openai', '@langchain/core', 'zod'],
  async run(job, callTool, signal) {
    const { GraphRecursionError, MessagesAnnotation, START, StateGraph } = await import('@langchain/langgraph');
    const { ToolNode, toolsCondition } = await import('@langchain/langgraph/prebuilt');
    const { ChatOpenAICompletions, ChatOpenAIResponses } = await import('@langchain/openai');
    const { tool } = await import('@langchain/core/tools');

    const tools = job.tools.map(({ name, description, parameters }) =>
      tool((args) => callTool(name, args as JsonObject), { name, description, schema: parameters }),
    );
    // `ChatOpenAI` would choose the wire format by the model's name.
    const fields = { model: job.model, apiKey: job.token, configuration: { baseURL: job.baseUrl }, maxRetries: 0 };
    const chat = job.wire === 'responses' ? new ChatOpenAIResponses(fields) : new ChatOpenAICompletions(fields);
    const model = tools.length > 0 ? chat.bindTools(tools) : chat;
    const distinct = distinctIds();
    const graph = new StateGraph(MessagesAnnotation)
      .addNode('agent', async ({ messages }, config) => {
        const reply = await model.invoke(messages, config);
        for (const part of [reply, ...(reply.tool_calls ?? [])]) part.id &&= distinct(part.id);
        return { messages: [reply] };
      })
      .addNode('tools', new ToolNode(tools))
      .addEdge(START, 'agent')
      .addConditionalEdges('agent', toolsCondition)
      .addEdge('tools', 'agent')
      .compile();

    try {
      // A turn is two steps of the graph: the model, then its tools.
      const config = { recursionLimit: 2 * job.maxTurns, signal };
      const { messages } = await graph.invoke({ messages: [{ role: 'user', content: job.prompt }] }, config);
      return { ending: 'answered', answer: messages.at(-1)?.text ?? '' };
    } catch (error) {
      if (error instanceof GraphRecursionError) return { ending: 'turn_limit' };
      throw error;
    }
  },
});
