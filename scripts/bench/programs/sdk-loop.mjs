// The agent loop of `order-draft` with no worker, recorder, gate or trace. Usage: node sdk-loop.mjs ORIGIN RUNS AT_ONCE
import { OpenAI } from 'openai';

const [origin, runs, atOnce] = process.argv.slice(2);
const client = new OpenAI({ baseURL: `${origin}/v1`, apiKey: 'none', maxRetries: 0 });
const tools = ['build', 'verify', 'deliver'].map((step) => ({
  type: 'function',
  function: {
    name: `${step}_draft`,
    description: `${step} the draft.`,
    parameters: { type: 'object', properties: {} },
  },
}));
const result = JSON.stringify({ text: 'Hello, for order ORD-0417 your booking code is BK-20417 from today.' });

async function converse() {
  const messages = [{ role: 'user', content: 'Send the customer their order update.' }];
  for (;;) {
    const { message } = (await client.chat.completions.create({ model: 'bench', messages, tools })).choices[0];
    if (!message.tool_calls) return;
    messages.push(
      message,
      ...message.tool_calls.map(({ id }) => ({ role: 'tool', tool_call_id: id, content: result })),
    );
  }
}

let left = Number(runs);
const lane = async () => {
  while (left-- > 0) await converse();
};
await Promise.all(Array.from({ length: Number(atOnce) }, lane));
