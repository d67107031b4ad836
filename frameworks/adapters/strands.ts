import type { ModelStreamEvent } from '@strands-agents/sdk';
import type { JsonObject } from '../../harness/base/json.js';
import { defineFramework } from '../define.js';

export default defineFramework({
  name: 'strands',
  wire: 'chat',
  otherWires: ['responses'],
  packages: ['@strands-agents/sdk', 'openai', 'zod'],
  async run(job, callTool, signal) {
    const { Agent, FunctionTool } = await import('@strands-agents/sdk');
    const { OpenAIModel } = await import('@strands-agents/sdk/models/openai');
    const model = new OpenAIModel({
      api: job.wire === 'responses' ? 'responses' : 'chat',
      modelId: job.model,
      apiKey: job.token,
      clientConfig: { baseURL: job.baseUrl, maxRetries: 0 },
    });
    const stream = model.stream.bind(model);
    model.stream = (...args) => closeBlocks(notEmpty(stream(...args)));
    const agent = new Agent({
      model,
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

/** Strands takes a plain JSON reply for a stream with no events, and its own error does not say so. */
async function* notEmpty(events: AsyncIterable<ModelStreamEvent>): AsyncIterable<ModelStreamEvent> {
  let empty = true;
  for await (const event of events) {
    if (event.type === 'modelMessageStartEvent') empty = false;
    yield event;
  }
  if (empty) throw new Error('The reply held no stream events. Strands needs an endpoint that honours "stream": true.');
}

/** Strands starts each tool call of a chat reply without ending the one before, and so would keep only the last. */
async function* closeBlocks(events: AsyncIterable<ModelStreamEvent>): AsyncIterable<ModelStreamEvent> {
  let open = false;
  for await (const event of events) {
    if (event.type === 'modelContentBlockStartEvent') {
      if (open) yield { type: 'modelContentBlockStopEvent' };
      open = true;
    } else if (event.type === 'modelContentBlockStopEvent') {
      if (!open) continue;
      open = false;
    }
    yield event;
  }
}
