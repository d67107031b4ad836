import { isObject, type JsonObject, tryParse } from '../../harness/base/json.js';
import { type FromWorker, PROTOCOL } from '../protocol.js';

export type Line = { kind: 'message'; message: FromWorker } | { kind: 'print' } | { kind: 'broken'; problem: string };

const types = ['ready', 'tool_call', 'done'];
const endings = ['answered', 'turn_limit', 'error', 'cancelled'];

/** A line that does not claim to be a message is a framework's print. One that claims so must be right. */
export function readLine(line: string): Line {
  const value = tryParse(line);
  if (!isObject(value) || !types.includes(value.type as string)) return { kind: 'print' };
  const problem = problemOf(value);
  return problem ? { kind: 'broken', problem } : { kind: 'message', message: value as FromWorker };
}

function problemOf(message: JsonObject): string | undefined {
  const { type, ending } = message;
  const lacks = (key: string, kind: 'number' | 'string'): string | undefined =>
    typeof message[key] === kind ? undefined : `a "${type}" message needs a ${kind} in "${key}"`;

  if (type === 'ready') return message.protocol === PROTOCOL ? undefined : `"protocol" must be ${PROTOCOL}`;
  if (type === 'tool_call') return lacks('job', 'number') ?? lacks('call', 'number') ?? lacks('name', 'string');
  if (!endings.includes(ending as string)) return `"ending" must be one of ${endings.join(', ')}`;
  if (ending === 'answered') return lacks('job', 'number') ?? lacks('answer', 'string');
  if (ending === 'error') return lacks('job', 'number') ?? lacks('message', 'string');
  return lacks('job', 'number');
}
