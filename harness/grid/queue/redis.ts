import type { RedisOptions } from 'bullmq';
import type { Redis } from 'ioredis';
import { installCommand } from '../../../frameworks/find.js';
import type { Plan, RunId } from '../../../ledger/types.js';
import type { Wire } from '../../../recorder/types.js';
import { codeOf, type ErrorCode, MustfailError, messageOf } from '../../base/error.js';
import { jsonText, tryParseExact } from '../../base/exact-json.js';
import { isObject } from '../../base/json.js';

const PEERS = ['bullmq', 'ioredis'];
const CONNECT_MS = 10_000;
const COMMAND_MS = 30_000;
const RECONNECT_MS = 1000;

export interface Link {
  bullmq: typeof import('bullmq');
  redis: Redis;
  /** For BullMQ, which opens connections of its own. */
  options: { connection: RedisOptions; prefix: string };
  /** The address without its user and password. */
  address: string;
  /** An error of the client, without the command that it carries, which may hold the password. */
  failure(error: unknown, mend?: string): MustfailError;
}

interface Place extends Pick<RedisOptions, 'host' | 'port' | 'db' | 'username' | 'password' | 'tls'> {
  address: string;
}

/** The first connection must succeed. `reconnect` says whether one that is lost later is made again. */
export async function connect(url: string, { reconnect }: { reconnect: boolean }): Promise<Link> {
  const { address, ...place } = placeOf(url);
  // Every user of the machine can read a command line.
  if (place.password && process.argv.some((word) => word.includes(url))) process.title = 'mustfail';
  const [bullmq, { Redis }] = await loadPeers();
  let connected = false;
  const retryStrategy = (): number | null => (connected && reconnect ? RECONNECT_MS : null);
  const connection = { ...place, connectTimeout: CONNECT_MS, retryStrategy };
  const redis = new Redis({ ...connection, lazyConnect: true, enableOfflineQueue: false, commandTimeout: COMMAND_MS });
  const failure = (error: unknown, mend = 'Finished runs are kept, and the same command resumes.'): MustfailError => {
    if (error instanceof MustfailError) return error;
    const said = messageOf(error) || String(codeOf(error));
    const reason = (place.password ? said.replaceAll(place.password, '***') : said).replace(/\.$/, '');
    return new MustfailError('environment', `Redis at ${address} cannot be used: ${reason}. ${mend}`);
  };

  // `connect` rejects only with "Connection is closed", and goes on in database 0 if the one asked for is not there.
  let cause: unknown;
  redis.on('error', (error) => {
    cause ??= error;
  });
  await redis.connect().catch((error) => {
    cause ??= error;
  });
  if (cause) {
    redis.disconnect();
    throw failure(cause, 'Check --queue, and that Redis is running.');
  }
  connected = true;
  return { bullmq, redis, options: { connection, prefix: 'mustfail' }, address, failure };
}

/** No message here repeats the URL: one that does not parse may hold its password anywhere. */
function placeOf(text: string): Place {
  try {
    const { protocol, hostname, host, port, pathname, search, hash, username, password } = new URL(text);
    if (/^rediss?:$/.test(protocol) && hostname && /^(\/\d*)?$/.test(pathname + search + hash)) {
      return {
        address: `${protocol}//${host}${pathname}`,
        host: hostname.replace(/^\[|\]$/g, ''),
        port: Number(port || 6379),
        db: Number(pathname.slice(1)),
        username: decodeURIComponent(username) || undefined,
        password: decodeURIComponent(password) || process.env.REDISCLI_AUTH || undefined,
        tls: protocol === 'rediss:' ? {} : undefined,
      };
    }
  } catch {}
  throw new MustfailError(
    'usage',
    '--queue is not a Redis address. Give redis://[user:password@]host[:port][/database], or rediss:// for TLS, with the password percent-encoded.',
  );
}

async function loadPeers(): Promise<[Link['bullmq'], { Redis: typeof Redis }]> {
  try {
    return await Promise.all([import('bullmq'), import('ioredis')]);
  } catch (cause) {
    if (codeOf(cause) !== 'ERR_MODULE_NOT_FOUND') throw cause;
    const message = `A queue needs BullMQ and ioredis. Install them with: ${installCommand(PEERS)}`;
    throw new MustfailError('environment', message, { cause });
  }
}

/** How often notices are read and renewed. */
export const POLL_MS = 500;
/** How long a process may stay silent before it is taken for dead. */
export const SILENCE_MS = 15_000;

/** Notices that lapse unless they are renewed, so that a killed process leaves nothing for others to wait on. */
interface Board<T> {
  post(id: string, notice: T): Promise<void>;
  /** As `post`, for a large notice that does not change. */
  renew(id: string, notice: T): Promise<void>;
  withdraw(id: string): Promise<void>;
  ids(): Promise<string[]>;
  read(id: string): Promise<T | undefined>;
}

interface Lapsing {
  afterMs?: number;
  onLapsed?(id: string): Promise<void>;
}

export function openBoard<T>(
  redis: Redis,
  name: 'grids' | 'workers' | 'queues',
  { afterMs = SILENCE_MS, onLapsed }: Lapsing = {},
): Board<T> {
  const index = `mustfail:${name}`;
  const keyOf = (id: string): string => `${index}:${id}`;
  const post = async (id: string, notice: T): Promise<void> => {
    await redis.set(keyOf(id), jsonText(notice), 'PX', afterMs);
    await redis.sadd(index, id);
  };
  return {
    post,
    async renew(id, notice) {
      if (await redis.pexpire(keyOf(id), afterMs)) await redis.sadd(index, id);
      else await post(id, notice);
    },
    async withdraw(id) {
      await Promise.all([redis.del(keyOf(id)), redis.srem(index, id)]);
    },
    async ids() {
      const listed = await redis.smembers(index);
      const alive = await Promise.all(listed.map((id) => redis.exists(keyOf(id))));
      const lapsed = listed.filter((_, at) => !alive[at]);
      for (const id of lapsed) await onLapsed?.(id);
      if (lapsed.length > 0) await redis.srem(index, lapsed);
      return listed.filter((_, at) => alive[at]).sort();
    },
    async read(id) {
      const notice = tryParseExact((await redis.get(keyOf(id))) ?? '');
      return isObject(notice) ? (notice as T) : undefined;
    },
  };
}

/** Long enough for a machine that sleeps or is cut off for a while to find its jobs again. */
const LEASE_MS = 600_000;

/** Of the queues in use. Asking for their `ids` removes those of killed commands, whose jobs may hold traces. */
export function openLeases({ bullmq, redis, options }: Link): Board<object> {
  async function onLapsed(name: string): Promise<void> {
    const queue = new bullmq.Queue(name, { ...options, connection: redis });
    await queue.obliterate({ force: true }).finally(() => queue.close());
  }
  return openBoard(redis, 'queues', { afterMs: LEASE_MS, onLapsed });
}

/** Posted by `run` while it wants work done. Its id names the queue that holds its jobs. It has no place for an endpoint. */
export interface GridNotice {
  /** The release that posts it, which may be later than the plan's. */
  mustfail?: string;
  plan: Plan;
  timeoutMs: number;
  /** Model calls a minute, over all workers. */
  rate?: number;
}

/** Posted by a worker while it lives. */
export interface WorkerNotice {
  /** The model behind its endpoint, and the wire formats that this speaks. */
  serves?: { model: string; wires: Wire[] };
  concurrency: number;
  /** For each grid that it has weighed: why it refuses, or `null` if it takes part. */
  refusals: Record<string, string | null>;
}

export interface Job {
  run: RunId;
  attempt: number;
  /** The text of each trace that the run builds on. */
  basis?: string[];
}

export interface Reply {
  worker: string;
  /** The text of the evidence: a run's trace, or a task's line. A job that could not start has none. */
  trace?: string;
  fatal?: { code: ErrorCode; message: string };
}
