// What `init --pipeline` writes: an agent with one flaw, or with `--from` a pipeline file for the user's own.
import { existsSync } from 'node:fs';
import { stringify } from 'yaml';
import { entriesFor } from '../../../ledger/pipeline/traffic.js';
import { scriptedResponse } from '../../../recorder/scripted/model.js';
import type { Exchange, ModelReply } from '../../../recorder/types.js';
import { howItEnded } from '../../base/child.js';
import { MustfailError } from '../../base/error.js';
import { jsonText, tryParseExact } from '../../base/exact-json.js';
import { groupsOf } from '../../base/maps.js';
import { version } from '../../base/package.js';
import { counted, printable } from '../../base/printable.js';
import { endpointOf, hasEndpoint } from '../endpoint.js';
import { interruption } from '../exit.js';
import type { Project } from './init.js';

const FILE = 'pipeline.yaml';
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

export const PIPELINE_PROJECT: Project = {
  files: {
    'agent.mjs': agent,
    'spec.yaml': spec,
    [FILE]: pipeline,
    'recording/recording.jsonl': recording.map((line) => `${JSON.stringify(line)}\n`).join(''),
  },
  steps: [`run --pipeline ${FILE}`],
  purpose: 'Run the agent with wrong drafts and a broken verifier. It needs no key',
  next: 'It sends when its check throws. Change "approved = true" to "approved = false" in agent.mjs, and run it again.',
};

const STARTER_SPEC = `# What must hold of everything that is sent. Put your own rules here.
id: reply
clauses:
  - { id: promise, excludes: guarantee }
examples:
  - artifact: Your order has been refunded to your card.
`;

/** Runs the command once, with nothing leaving it but its model calls. */
export async function projectFrom(command: string, baseUrl: string | undefined): Promise<Project> {
  if (existsSync(FILE))
    throw new MustfailError('usage', `Already here: ${FILE}. init never overwrites, so it ran nothing.`);
  const endpoint = baseUrl !== undefined || hasEndpoint() ? endpointOf({ baseUrl }) : undefined;
  const { discover } = await import('../../pipeline/discover.js');
  const { calls, replies, exit } = await discover(command, endpoint, interruption());
  const seen = groupsOf(calls, ({ call }) => call).map((alike) => {
    const carries = alike.find((each) => each.carries)?.carries?.at;
    return { carries, ...entriesFor({ ...alike[0], carries }) };
  });
  const [sinks, others] = [seen.filter(({ carries }) => carries), seen.filter(({ carries }) => !carries)];
  const lines = [
    stringify({ command }, { lineWidth: 0 }).trimEnd(),
    'spec: spec.yaml',
    '# Name your check, so that mustfail can break it too, and the parameter that holds the values for the spec:',
    '# verifier: { at: FILE#FUNCTION, artifact: PARAMETER, context: PARAMETER }',
    ...(sinks.length > 0
      ? [
          '# These calls held the model\'s text. Keep those that deliver it, and move the others to "outbound".',
          'sink:',
          ...sinks.flatMap(({ sink, allow }) => [`  ${sink}`, `  # If it only checks the text: ${allow}`]),
        ]
      : ["# No call held the model's text, so this takes what the program prints.", 'sink: { stdout: true }']),
    ...(others.length > 0
      ? [
          '# A stub answers with "returns". Write "allow" in its place, with no "returns", if the call may really be made.',
          'outbound:',
          ...others.map(({ stub }) => `  ${stub}`),
        ]
      : []),
    ...(replies.length > 0
      ? [
          `# What ${endpoint ? 'your model' : 'a scripted model'} said. Delete this, or give --base-url, to use a real one.`,
          'model:',
          '  script:',
          ...replies.map((reply) => `    - ${scripted(reply)}`),
        ]
      : []),
  ];
  const lastWords = printable(exit.stderr.trim().split('\n').at(-1) ?? '');
  const cutShort = `The program ${howItEnded(exit)}${lastWords && ` (${lastWords})`}, so it may make further calls. Each call was answered with {}, and a run will name any that is missing.`;
  return {
    files: { [FILE]: `${lines.join('\n')}\n`, ...(!existsSync('spec.yaml') && { 'spec.yaml': STARTER_SPEC }) },
    steps: PIPELINE_PROJECT.steps,
    purpose: `The program tried ${counted(seen.length, 'kind')} of outbound call, and none left. Mark each in ${FILE} as a sink, a stub or allowed, put your rules in spec.yaml, and run`,
    next: exit.code === 0 ? 'A run stops every call that the file does not allow.' : cutShort,
  };
}

function scripted({ text, toolCalls }: ModelReply): string {
  const tools = toolCalls.map((call) => ({ tool: call.name, arguments: tryParseExact(call.arguments) ?? {} }));
  return jsonText(
    tools.length === 0 ? text : { ...(text && { text }), ...(tools.length === 1 ? tools[0] : { tools }) },
  );
}
