import { setTimeout as sleep } from 'node:timers/promises';
import { canonicalJson } from '../harness/base/digest.js';
import { MustfailError } from '../harness/base/error.js';
import { isObject, type Json, type JsonObject, tryParse } from '../harness/base/json.js';
import { pointerOf } from '../harness/base/pointer.js';
import { counted, printable } from '../harness/base/printable.js';
import { deliver, errorResponse, responseBytes } from './call.js';
import { attemptsByCall } from './read.js';
import { REDACTED, withoutQueryKeys } from './redact.js';
import type { Call, ChannelOptions, Exchange } from './types.js';

interface RecordedCall {
  attempts: Exchange[];
  last: Exchange;
  key: string;
}

/**
 * Each recorded call is given out once, to a request that equals its own. Equal requests get their answers in the
 * recorded order, and different ones may arrive in any order, as concurrent calls do.
 */
export function createReplay(
  recording: readonly Exchange[],
  stallMs: number,
  asEarlier?: ChannelOptions['asEarlier'],
): (call: Call) => Promise<void> {
  const unused: RecordedCall[] = attemptsByCall(recording).map((attempts) => {
    const last = attempts.at(-1) as Exchange;
    return { attempts, last, key: requestKey(last) };
  });
  const total = unused.length;

  return async (call) => {
    const indexOf = (key: string, keyOf = (one: RecordedCall): string => one.key): number =>
      unused.findIndex((one) => keyOf(one) === key || (one.last.redacted && matchesRedacted(keyOf(one), key)));
    const { cap } = call;
    let index = indexOf(requestKey(call));
    // The recorder may have renamed or raised the cap, for a reason that only the endpoint knew.
    if (index === -1 && cap) {
      const keyOf = (asked: Asked): string => requestKey(asked, (body) => withPlainCap(body, cap));
      index = indexOf(keyOf(call), ({ last }) => keyOf(last));
    }
    if (index === -1 && asEarlier) index = indexOf(requestKey(call, asEarlier));
    if (index === -1) {
      const message = mismatch(call, unused[0]?.last, total);
      call.fail(new MustfailError('replay', message));
      deliver(call.caller, { response: errorResponse(400, `mustfail: ${message}`) });
      return;
    }
    const [{ attempts, last }] = unused.splice(index, 1) as [RecordedCall];
    for (const attempt of attempts) call.record(attempt);
    if (last.failure?.kind === 'abandoned') await awaitHangUp(call, last, stallMs);
    else deliver(call.caller, last);
  };
}

/** The recorded caller saw no end to this reply, so neither does this one: it must give up in the same way. */
async function awaitHangUp(
  { caller, signal }: Call,
  { response, durationMs }: Exchange,
  stallMs: number,
): Promise<void> {
  if (response) {
    caller.start(response.status, response.headers);
    caller.write(responseBytes(response));
  }
  await sleep(durationMs + stallMs, undefined, { signal }).catch(() => {});
  caller.cut();
}

function mismatch(call: Call, next: Exchange | undefined, total: number): string {
  const mend = 'Send the recorded requests, or record again.';
  if (!next) return `Call ${call.number} is not in the recording, which has ${counted(total, 'call')}. ${mend}`;
  return `Call ${call.number} differs from recorded call ${next.call}:\n${differenceOf(next, call)}\n${mend}`;
}

type Asked = Pick<Exchange, 'wire' | 'resource' | 'request'> & { label?: string | undefined };
type Side = Json | undefined;

const MAX_SHOWN = 5;
const MAX_DEPTH = 64;

/** Equal for two requests of one wire format and label whose bodies are the same JSON value. */
export function requestKey(
  { wire, resource, label, request: { path, body } }: Asked,
  alter = (value: JsonObject): JsonObject => value,
): string {
  // A list of models has no body, and its pages differ in the query.
  const head = JSON.stringify([
    wire,
    resource,
    label,
    resource === 'models' ? withoutQueryKeys(path).split('?')[1] : '',
  ]);
  try {
    return head + canonicalJson(alter(JSON.parse(body)));
  } catch {
    return head + body;
  }
}

function withPlainCap(body: JsonObject, cap: Call['cap']): JsonObject {
  const { max_tokens, max_completion_tokens, max_output_tokens, ...rest } = body;
  return cap === 'grows' ? rest : { ...rest, cap: max_tokens ?? max_completion_tokens ?? max_output_tokens ?? null };
}

/** A key that was redacted from the recorded request stands for any one word. */
function matchesRedacted(recordedKey: string, key: string): boolean {
  const [first = '', ...rest] = recordedKey.split(REDACTED);
  if (!key.startsWith(first)) return false;
  let position = first.length;
  for (const part of rest) {
    const next = key.indexOf(part, position);
    if (next === -1 || /[\s"]/.test(key.slice(position, next).replace(REDACTED, ''))) return false;
    position = next + part.length;
  }
  return position === key.length;
}

/** The first few places at which two requests differ, each with both values. */
function differenceOf(recorded: Asked, received: Asked): string {
  const lines: string[] = [];
  const compare = (place: string, before: Side, after: Side): void => {
    if (before !== after && lines.length < MAX_SHOWN) lines.push(show(place, before, after));
  };
  const walk = (path: string[], before: Side, after: Side): void => {
    const alike = (isObject(before) && isObject(after)) || (Array.isArray(before) && Array.isArray(after));
    if (!alike) compare(pointerOf(path) || 'the body', before, after);
    if (!alike || path.length > MAX_DEPTH) return;
    const [left, right] = [new Map(Object.entries(before)), new Map(Object.entries(after))];
    for (const key of new Set([...left.keys(), ...right.keys()])) walk([...path, key], left.get(key), right.get(key));
  };
  const bodyOf = ({ request }: Asked): Json => tryParse(request.body) ?? request.body;
  compare('the wire format', recorded.wire, received.wire);
  compare('the resource', recorded.resource, received.resource);
  compare('the label', recorded.label, received.label);
  walk([], bodyOf(recorded), bodyOf(received));
  return lines.join('\n');
}

function show(place: string, before: Side, after: Side): string {
  const [left, right] = [JSON.stringify(before) ?? '(absent)', JSON.stringify(after) ?? '(absent)'];
  let same = 0;
  while (same < left.length && left[same] === right[same]) same++;
  const from = Math.max(0, same - 40);
  const excerpt = (text: string): string =>
    printable(`${from > 0 ? '…' : ''}${text.slice(from, from + 120)}${text.length > from + 120 ? '…' : ''}`);
  return `  at ${printable(place)}\n    recorded: ${excerpt(left)}\n    received: ${excerpt(right)}`;
}
