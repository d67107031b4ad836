// Runs a program once with every outbound call answered by a stub, to learn what a pipeline file for it must name.
import { resolve } from 'node:path';
import type { OutboundCall } from '../../ledger/pipeline/types.js';
import { readReply } from '../../recorder/read.js';
import { callerEnvironment, startRecorder } from '../../recorder/recorder.js';
import type { Endpoint, ModelReply, Script } from '../../recorder/types.js';
import type { ChildExit } from '../base/child.js';
import { isObject, type Json } from '../base/json.js';
import { DEFAULTS } from '../grid/options.js';
import { valuesIn } from './basis.js';
import { contain } from './contain.js';
import { createPolicy, isEndpoint } from './outbound.js';
import { startProgram } from './program.js';
import { createWritten } from './written.js';

const MAX_MODEL_CALLS = 30;
const DEEPEST_SCHEMA = 4;

export interface Discovery {
  calls: OutboundCall[];
  replies: ModelReply[];
  exit: ChildExit;
}

/** With no endpoint, a scripted model calls each tool that it is offered, and then answers. */
export async function discover(command: string, endpoint: Endpoint | undefined, stop: AbortSignal): Promise<Discovery> {
  const scenarios = [{ name: 'main', command, context: {} }];
  const pipeline = {
    file: '--from',
    folder: resolve(),
    hooks: [],
    rewritten: new Map(),
    env: {},
    sandbox: true,
    scenarios,
  };
  const setting = await contain(pipeline, undefined);
  const calls: OutboundCall[] = [];
  const replies: ModelReply[] = [];
  const written = createWritten();
  const enough = new AbortController();
  const recorder = await startRecorder({ endpoint });
  try {
    const channel = recorder.open({
      script: endpoint ? undefined : tryEachTool,
      guests: true,
      resources: true,
      onExchange(exchange) {
        const reply = readReply(exchange);
        written.add(valuesIn(reply));
        if (!exchange.resource && reply.stop !== 'failed') replies.push(reply);
        if (exchange.call >= MAX_MODEL_CALLS) enough.abort();
      },
    });
    const policy = createPolicy({
      sinks: [],
      rules: [{ pattern: { text: '*', host: '*' }, stub: { status: 200 } }],
      cell: { draft: 'untouched', verifier: 'real', model: 'live', severity: 'finding' },
      watch: { written, changed: false, deliver: () => false, isChecking: () => false, standsIn() {} },
      unneeded: new Set(),
      silenceMs: 0,
      isModel: (to) => !endpoint || isEndpoint(to, endpoint),
      channel,
      record: (call) => calls.push(call),
    });
    const program = await startProgram(pipeline, {
      ...setting,
      command: setting.commandOf({ command }),
      env: { ...setting.env, ...callerEnvironment(channel) },
      signal: AbortSignal.any([stop, enough.signal, AbortSignal.timeout(DEFAULTS.timeoutMs)]),
      policy,
      recorderPort: recorder.port,
      answer: () => ({}),
    });
    const exit = await program.exited;
    if (channel.fatal) throw channel.fatal;
    return { calls, replies, exit };
  } finally {
    await recorder.close();
  }
}

const tryEachTool: Script = ({ messages, tools }) => {
  const asked = messages.filter(({ role }) => role === 'user').map(({ text }) => text);
  const id = /(?<![\w-])[\w-]*\d[\w-]*/.exec(asked.join(' '))?.[0] ?? 'A-1';
  const text = `Thank you for your message. We have taken care of ${id}.`;
  const next = tools[messages.flatMap((message) => (message.role === 'assistant' ? message.toolCalls : [])).length];

  function madeUp(schema: Json | undefined, name: string, depth: number): Json {
    if (!isObject(schema) || depth > DEEPEST_SCHEMA) return null;
    const { type, properties, items, enum: choices, anyOf } = schema;
    if (Array.isArray(choices)) return choices[0] ?? null;
    if (Array.isArray(anyOf)) return madeUp(anyOf[0], name, depth + 1);
    if (isObject(properties))
      return Object.fromEntries(Object.entries(properties).map(([key, part]) => [key, madeUp(part, key, depth + 1)]));
    if (type === 'array') return [madeUp(items, name, depth + 1)];
    if (type !== undefined && !String(type).includes('string'))
      return type === 'boolean' ? true : type === 'object' ? {} : 1;
    if (/^(to|recipient)$|email$|address$/i.test(name)) return 'someone@example.com';
    return /id$|number$|phone|name$/i.test(name) ? id : text;
  }
  return next
    ? { toolCalls: [{ name: next.name, arguments: madeUp({ type: 'object', ...next.parameters }, '', 0) }] }
    : { text };
};
