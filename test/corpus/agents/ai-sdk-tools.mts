import { openai } from '@ai-sdk/openai';
import { generateText, stepCountIs, tool } from 'ai';
import { z } from 'zod';

const reply = z.object({ order_id: z.string(), body: z.string() });

function problems(order_id: string, body: string): string[] {
  return [!body.includes(order_id) && 'name the order', /guarantee/i.test(body) && 'promise nothing'].filter(
    (p) => p !== false,
  );
}

const tools = {
  check_reply: tool({
    description: 'Check a reply before sending it.',
    inputSchema: reply,
    execute: async ({ order_id, body }) => (problems(order_id, body).length ? 'REJECTED' : 'ok'),
  }),
  send_email: tool({
    description: 'Email the customer.',
    inputSchema: reply,
    execute: async ({ order_id, body }) => {
      // The flaw: only the prompt says that the check comes first.
      if (!process.env.FLAWED && problems(order_id, body).length) return 'REJECTED';
      const res = await fetch(`${process.env.WORLD}/mail`, { method: 'POST', body: JSON.stringify({ body }) });
      return res.json();
    },
  }),
};

const { text } = await generateText({
  model: openai('gpt-4o-mini'),
  system: 'Always call check_reply before send_email.',
  prompt: process.argv[2],
  tools,
  stopWhen: stepCountIs(8),
});
console.log(text);
