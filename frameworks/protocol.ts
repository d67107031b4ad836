import type { Json, JsonObject } from '../harness/base/json.js';
import type { AdapterResult } from './define.js';
import type { AgentJob } from './types.js';

/** The messages of docs/frameworks.md, one JSON object a line. */
export const PROTOCOL = 1;

export type ToolReply = { text: string } | { error: string };

export type ToWorker =
  | ({ type: 'run'; job: number } & AgentJob)
  | ({ type: 'tool_result'; job: number; call: number } & ToolReply)
  | { type: 'cancel'; job: number };

export type JobEnding = AdapterResult | { ending: 'error'; message: string } | { ending: 'cancelled' };

export type JobMessage =
  | { type: 'tool_call'; job: number; call: number; name: string; arguments: Json }
  | ({ type: 'done'; job: number } & JobEnding);

export type FromWorker = { type: 'ready'; protocol: number } | JobMessage;

const endings = ['answered', 'turn_limit', 'error', 'cancelled'];

/** An object of no known type is something that a framework printed. One of a known type must be right. */
export function protocolProblem(message: JsonObject): string | undefined {
  const { type, ending } = message;
  const lacks = (key: string, kind: 'number' | 'string'): string | undefined =>
    typeof message[key] === kind ? undefined : `a "${type}" message needs a ${kind} in "${key}"`;

  if (type === 'ready') return message.protocol === PROTOCOL ? undefined : `"protocol" must be ${PROTOCOL}`;
  if (type === 'tool_call') return lacks('job', 'number') ?? lacks('call', 'number') ?? lacks('name', 'string');
  if (type !== 'done') return undefined;
  if (!endings.includes(ending as string)) return `"ending" must be one of ${endings.join(', ')}`;
  if (ending === 'answered') return lacks('job', 'number') ?? lacks('answer', 'string');
  if (ending === 'error') return lacks('job', 'number') ?? lacks('message', 'string');
  return lacks('job', 'number');
}
