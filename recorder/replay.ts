import { setTimeout as sleep } from 'node:timers/promises';
import { canonicalJson } from '../harness/base/digest.js';
import { MustfailError } from '../harness/base/error.js';
import { isObject, type Json, tryParse } from '../harness/base/json.js';
import { pointerOf } from '../harness/base/pointer.js';
import { counted, printable } from '../harness/base/printable.js';
import { bytesOf, type Call, deliver, errorResponse } from './call.js';
import { attemptsByCall } from './read.js';
import { REDACTED } from './redact.js';
import type { Exchange } from './types.js';

interface RecordedCall {
  attempts: Exchange[];
  last: Exchange;
  key: string;
}

/**
 * Each recorded call is given out once, to a request that equals its own. Equal requests get their answers in the
 * recorded order, and different ones may arrive in any order, as concurrent calls do.
 */
export function createReplay(recording: readonly Exchange[], stallMs: number): (call: Call) => Promise<void> {
  const unused: RecordedCall[] = attemptsByCall(recording).map((attempts) => {
    const last = attempts.at(-1) as Exchange;
    return { attempts, last, key: requestKey(last) };
  });
  const total = unused.length;

  return async (call) => {
    const key = requestKey(call);
    const index = unused.findIndex((one) => one.key === key || (one.last.redacted && matchesRedacted(one.key, key)));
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
    caller.write(bytesOf(response));
  }
  await sleep(durationMs + stallMs, undefined, { signal }).catch(() => {});
  caller.cut();
}

function mismatch(call: Call, next: Exchange | undefined, total: number): string {
  const mend = 'Send the recorded requests, or record again.';
  if (!next) return `Call ${call.number} is not in the recording, which has ${counted(total, 'call')}. ${mend}`;
  return `Call ${call.number} differs from recorded call ${next.call}:\n${differenceOf(next, call)}\n${mend}`;
}

type Asked = Pick<Exchange, 'wire' | 'request'> & { label?: string | undefined };
type Side = Json | undefined;

const MAX_SHOWN = 5;
const MAX_DEPTH = 64;

/** Equal for two requests of one wire format and label whose bodies are the same JSON value. */
function requestKey({ wire, label, request: { body } }: Asked): string {
  const head = JSON.stringify([wire, label]);
  try {
    return head + canonicalJson(JSON.parse(body));
  } catch {
    return head + body;
  }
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
