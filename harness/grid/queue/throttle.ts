import { setTimeout as sleep } from 'node:timers/promises';
import type { Redis } from 'ioredis';
import type { RecorderOptions } from '../../../recorder/types.js';
import { digestText } from '../../base/digest.js';
import { POLL_MS } from './redis.js';

/** Books the next free moment and returns the wait for it. Only Redis's clock is read, so the machines' need not agree. */
const BOOK = `
  local time = redis.call('TIME')
  local now = time[1] * 1000 + time[2] / 1000
  local turn = math.max(now, tonumber(redis.call('GET', KEYS[1]) or 0))
  local free = turn + ARGV[1]
  redis.call('SET', KEYS[1], string.format('%.3f', free), 'PX', math.ceil(free - now))
  return math.ceil(turn - now)`;

const PAUSE = `if redis.call('PTTL', KEYS[1]) < tonumber(ARGV[1]) then redis.call('SET', KEYS[1], '', 'PX', ARGV[1]) end`;

/** One limit for all who call this model: `rate` calls a minute, evenly spaced, and none while a 429's pause lasts. */
export function createThrottle(redis: Redis, model: string, rate: number | undefined): RecorderOptions['throttle'] {
  const key = `mustfail:throttle:${digestText(model)}`;
  const [turnKey, pauseKey] = [`${key}:turn`, `${key}:pause`];

  /** Takes a turn. One that falls in a pause is given up, or all who waited would call at once when it ends. */
  async function waitAfterTurn(signal: AbortSignal): Promise<number> {
    const wait = rate ? Number(await redis.eval(BOOK, 1, turnKey, 60_000 / rate)) : 0;
    if (wait > 0) await sleep(wait, undefined, { signal });
    return redis.pttl(pauseKey);
  }

  return {
    async acquire(signal) {
      for (;;) {
        // Without Redis the limit cannot be kept, so the call waits for it.
        const wait = await waitAfterTurn(signal).catch(() => POLL_MS);
        if (wait <= 0) return;
        await sleep(wait, undefined, { signal });
      }
    },
    pause(ms) {
      if (ms > 0) redis.eval(PAUSE, 1, pauseKey, Math.ceil(ms)).catch(() => {});
    },
  };
}
