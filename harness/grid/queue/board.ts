import type { Redis } from 'ioredis';
import { isObject, tryParse } from '../../base/json.js';

/** How often notices are read and renewed. */
export const POLL_MS = 500;
/** How long a process may stay silent before it is taken for dead. */
export const SILENCE_MS = 15_000;

/** Notices that lapse unless they are renewed, so that a killed process leaves nothing for others to wait on. */
export interface Board<T> {
  post(id: string, notice: T): Promise<void>;
  /** As `post`, for a large notice that does not change. */
  renew(id: string, notice: T): Promise<void>;
  withdraw(id: string): Promise<void>;
  ids(): Promise<string[]>;
  read(id: string): Promise<T | undefined>;
}

export function openBoard<T>(redis: Redis, name: 'grids' | 'workers'): Board<T> {
  const index = `mustfail:${name}`;
  const keyOf = (id: string): string => `${index}:${id}`;
  const post = async (id: string, notice: T): Promise<void> => {
    await redis.set(keyOf(id), JSON.stringify(notice), 'PX', SILENCE_MS);
    await redis.sadd(index, id);
  };
  return {
    post,
    async renew(id, notice) {
      if (await redis.pexpire(keyOf(id), SILENCE_MS)) await redis.sadd(index, id);
      else await post(id, notice);
    },
    async withdraw(id) {
      await Promise.all([redis.del(keyOf(id)), redis.srem(index, id)]);
    },
    async ids() {
      const listed = await redis.smembers(index);
      const alive = await Promise.all(listed.map((id) => redis.exists(keyOf(id))));
      const lapsed = listed.filter((_, at) => !alive[at]);
      if (lapsed.length > 0) await redis.srem(index, lapsed);
      return listed.filter((_, at) => alive[at]).sort();
    },
    async read(id) {
      const notice = tryParse((await redis.get(keyOf(id))) ?? '');
      return isObject(notice) ? (notice as T) : undefined;
    },
  };
}
