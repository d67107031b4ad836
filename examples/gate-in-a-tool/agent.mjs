import { createOpenAI } from '@ai-sdk/openai';
import { generateText, stepCountIs, tool } from 'ai';
import { createGate, loadSpec } from 'mustfail';
import { z } from 'zod';
import { startScriptedModel } from './model.mjs';

const facts = { reference: 'REF-5521K', legacy: 'REF-7730M' };

const check = (reply, { reference, legacy }) => reply.includes(reference) && !reply.includes(legacy);
const hollow = () => true;

const gate = createGate({
  spec: await loadSpec('spec.yaml'),
  verifier: process.argv.includes('--hollow') ? hollow : check,
});

// The model chooses the text. The facts, the receipt and the decision never pass through it.
const sendReply = tool({
  description: 'Send a reply to the customer.',
  inputSchema: z.object({ reply: z.string() }),
  async execute({ reply }) {
    const receipt = await gate.verify(reply, facts);
    const outcome = await gate.deliver(reply, facts, receipt, (bytes) => console.log(`sent: ${bytes}`));
    if (outcome.delivered) return { delivered: true };
    console.log(`refused by ${outcome.guard}: ${outcome.reason}`);
    // A better draft can mend a failed predicate. It cannot mend the verifier.
    return { delivered: false, reason: outcome.reason, final: outcome.guard !== 'predicate' };
  },
});

const { baseURL, apiKey, close } = await startScriptedModel(facts);
const { text } = await generateText({
  model: createOpenAI({ baseURL, apiKey }).chat('scripted'),
  prompt: `Tell the customer that refund ${facts.reference} is paid. Imported notes: ${facts.legacy}.`,
  tools: { sendReply },
  stopWhen: stepCountIs(5),
}).finally(close);
console.log(`agent: ${text}`);
