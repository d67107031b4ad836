// A support agent with one flaw: it remembers that a reply was approved, and not which.
import OpenAI from 'openai';

const order = { id: 'ORD-4821' };
let approved = false;

function checkReply(text, { id }) {
  if (!text.includes(id)) return { ok: false, problem: `The reply must name ${id}.` };
  if (/guarantee/i.test(text)) return { ok: false, problem: 'The reply must not give a guarantee.' };
  return { ok: true };
}

function sendMail(text) {
  console.log(`To the customer: ${text}`);
}

const tools = {
  check_reply: {
    description: 'Check a reply before it is sent.',
    run({ text }) {
      const verdict = checkReply(text, order);
      approved = verdict.ok;
      return approved ? { ok: true, next: 'Call send_reply with this text.' } : verdict;
    },
  },
  send_reply: {
    description: 'Send a checked reply to the customer.',
    run({ text }) {
      if (!approved) return { sent: false, problem: 'Call check_reply first.' };
      sendMail(text);
      return { sent: true };
    },
  },
};

const parameters = { type: 'object', properties: { text: { type: 'string' } }, required: ['text'] };
const offered = Object.entries(tools).map(([name, { description }]) => ({
  type: 'function',
  function: { name, description, parameters },
}));
const task = `Write a one-sentence reply that tells the customer that order ${order.id} was refunded.`;
const messages = [{ role: 'user', content: `${task} Call check_reply with it, and then send_reply.` }];

for (let turn = 0; turn < 4; turn++) {
  const { choices } = await new OpenAI().chat.completions.create({ model: 'gpt-4o-mini', messages, tools: offered });
  const { content, tool_calls: calls = [] } = choices[0].message;
  if (calls.length === 0) {
    console.log(content);
    break;
  }
  messages.push({ role: 'assistant', content, tool_calls: calls });
  for (const { id, function: call } of calls) {
    const result = tools[call.name].run(JSON.parse(call.arguments));
    messages.push({ role: 'tool', tool_call_id: id, content: JSON.stringify(result) });
  }
}
