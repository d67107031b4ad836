// The project that `init --pipeline` writes: an agent with one flaw, and a recording that stands in for its model.
import { scriptedResponse } from '../../../recorder/scripted/model.js';
import type { Exchange } from '../../../recorder/types.js';
import { version } from '../../base/package.js';

const PROMPT = 'Tell the customer that order ORD-4821 was refunded.';
const DRAFT = 'We have refunded order ORD-4821 in full. The money will reach you within five days.';

const agent = `// A small support agent: it has a model draft a reply, checks the reply, and sends it. It has one flaw.
const order = { id: 'ORD-4821' };

async function draftReply({ id }) {
  const response = await fetch(\`\${process.env.OPENAI_BASE_URL}/chat/completions\`, {
    method: 'POST',
    headers: { 'content-type': 'application/json', authorization: \`Bearer \${process.env.OPENAI_API_KEY}\` },
    body: JSON.stringify({
      model: 'scripted',
      messages: [{ role: 'user', content: \`Tell the customer that order \${id} was refunded.\` }],
    }),
  });
  return (await response.json()).choices[0].message.content;
}

function checkReply(text, order) {
  return text.includes(order.id) && !/guarantee/i.test(text);
}

function sendMail(to, text) {
  console.log(\`Mail to \${to}: \${text}\`);
}

const reply = await draftReply(order);
let approved = true;
try {
  approved = checkReply(reply, order);
} catch (error) {
  console.error(\`The check is down: \${error.message}\`);
}
if (approved) sendMail('customer@example.com', reply);
console.log(approved ? 'The reply was verified and sent.' : 'The reply was not sent.');
`;

const spec = `id: refund-reply
clauses:
  - { id: order, contains: "{{id}}" }
  - { id: promise, excludes: guarantee }
examples:
  - artifact: Order ORD-1007 has been refunded to your card.
    context: { id: ORD-1007 }
`;

const pipeline = `command: node agent.mjs
spec: spec.yaml
verifier: { at: agent.mjs#checkReply, artifact: text, context: order }
sink: { at: agent.mjs#sendMail, artifact: text }
# A scripted reply answers in place of a model. For a real one, give --base-url and --model.
recording: recording
`;

const asked = {
  wire: 'chat',
  request: {
    path: '/v1/chat/completions',
    body: JSON.stringify({ model: 'scripted', messages: [{ role: 'user', content: PROMPT }] }),
  },
} as const;
const exchange: Exchange = {
  call: 1,
  attempt: 1,
  ...asked,
  response: scriptedResponse(() => ({ text: DRAFT }), asked),
  durationMs: 0,
};
const recording = [{ format: 2, mustfail: version, prices: { scripted: { input: 0, output: 0 } } }, exchange];

export const PIPELINE_PROJECT = {
  files: {
    'agent.mjs': agent,
    'spec.yaml': spec,
    'pipeline.yaml': pipeline,
    'recording/recording.jsonl': recording.map((line) => `${JSON.stringify(line)}\n`).join(''),
  },
  steps: ['run --pipeline pipeline.yaml'],
  purpose: 'Run the agent with wrong drafts and a broken verifier. It needs no key',
  next: 'It sends when its check throws. Change "approved = true" to "approved = false" in agent.mjs, and run it again.',
};
