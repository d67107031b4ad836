import { setTimeout as sleep } from 'node:timers/promises';
import { MustfailError } from '../harness/base/error.js';
import { counted } from '../harness/base/printable.js';
import type { Call } from './call.js';
import { bytesOf, deliver, errorResponse } from './caller.js';
import { attemptsByCall } from './read.js';
import { differenceOf, matchesRedacted, requestKey } from './request-match.js';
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
