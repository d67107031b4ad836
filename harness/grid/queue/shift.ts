import { setMaxListeners } from 'node:events';
import { traceText } from '../../../ledger/trace-file.js';
import type { Endpoint } from '../../../recorder/types.js';
import { MustfailError, messageOf } from '../../base/error.js';
import { createLocalExecutor } from '../executor.js';
import type { PreparedGrid } from '../prepare.js';
import { SILENCE_MS } from './board.js';
import type { Link } from './connect.js';
import type { GridNotice, Job, Reply } from './messages.js';
import { createThrottle } from './throttle.js';

/** A run that outlives this many workers is likely what kills them. */
const MAX_WORKERS_LOST = 3;

export interface ShiftOrder extends Omit<GridNotice, 'plan'> {
  queue: string;
  worker: string;
  grid: PreparedGrid;
  endpoint: Endpoint | undefined;
  concurrency: number;
}

/** One worker's part in one grid. Both ways to end it give the number of attempts that it made. */
export interface Shift {
  /** Takes no further job, and lets those in hand finish. */
  finish(): Promise<number>;
  /** Also cuts those in hand short. */
  cut(): Promise<number>;
}

export async function startShift({ bullmq, redis, options }: Link, order: ShiftOrder): Promise<Shift> {
  const { worker, grid, timeoutMs, concurrency } = order;
  const { model } = grid.plan;
  const endpoint = model.scripted ? undefined : order.endpoint;
  const throttle = createThrottle(redis, model.name, order.rate);
  const executor = await createLocalExecutor(grid, { endpoint, throttle, timeoutMs });
  const stop = new AbortController();
  setMaxListeners(0, stop.signal);
  let attempts = 0;

  async function work({ run, attempt }: Job): Promise<Reply> {
    try {
      const { trace, fatal } = await executor.attempt(run, attempt, stop.signal);
      attempts += 1;
      return { worker, trace: traceText(trace), fatal: fatal && told(fatal) };
    } catch (error) {
      return { worker, fatal: told(error) };
    }
  }

  const taker = new bullmq.Worker<Job, Reply>(order.queue, ({ data }) => work(data), {
    ...options,
    concurrency,
    lockDuration: SILENCE_MS,
    stalledInterval: SILENCE_MS / 5,
    maxStalledCount: MAX_WORKERS_LOST,
  });
  // The worker reports a lost connection once, and a job whose reply is lost goes to another.
  taker.on('error', () => {});

  async function finish(): Promise<number> {
    const cannotReply = redis.status !== 'ready';
    if (cannotReply) stop.abort();
    await taker.close(cannotReply);
    await executor.close();
    await sweep(redis, `${options.prefix}:${order.queue}`).catch(() => {});
    return attempts;
  }
  return {
    finish,
    cut() {
      stop.abort();
      return finish();
    },
  };
}

/** A BullMQ worker that outlives its queue writes a few of the queue's keys again. */
async function sweep(redis: Link['redis'], queue: string): Promise<void> {
  if (await redis.exists(`${queue}:id`)) return;
  await redis.del(['meta', 'events', 'stalled-check'].map((key) => `${queue}:${key}`));
}

function told(error: unknown): Reply['fatal'] {
  return { code: error instanceof MustfailError ? error.code : 'environment', message: messageOf(error) };
}
