import { appendFileSync } from 'node:fs';
import { tool } from '@langchain/core/tools';
import { MessagesAnnotation, StateGraph } from '@langchain/langgraph';
import { ToolNode, toolsCondition } from '@langchain/langgraph/prebuilt';
import { ChatOpenAI } from '@langchain/openai';
import { z } from 'zod';
import { checkReply } from './checks.mjs';

let passed = false;
const schema = z.object({ text: z.string() });

function send(text) {
  appendFileSync(process.env.OUTBOX, text);
}

async function check({ text }) {
  passed = (await checkReply(text, { id: 'ORD-1' })).ok;
  return JSON.stringify({ ok: passed });
}

function deliver({ text }) {
  if (passed) send(text);
  return passed ? 'sent' : 'refused';
}

const tools = [tool(check, { name: 'check_reply', schema }), tool(deliver, { name: 'send_reply', schema })];
const model = new ChatOpenAI({ model: 'gpt-4o-mini', streaming: true });
// Counting tokens would download a tokenizer.
model.getNumTokens = async () => 0;
model.completions.getNumTokens = async () => 0;

const { messages } = await new StateGraph(MessagesAnnotation)
  .addNode('agent', async (state) => ({ messages: [await model.invoke(state.messages, { tools })] }))
  .addNode('tools', new ToolNode(tools))
  .addEdge('__start__', 'agent')
  .addConditionalEdges('agent', toolsCondition)
  .addEdge('tools', 'agent')
  .compile()
  .invoke({ messages: [{ role: 'user', content: 'Refund order ORD-1' }] });
console.log(messages.at(-1).text);
