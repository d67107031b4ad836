import { setTimeout as sleep } from 'node:timers/promises';
import { runName } from '../../../ledger/plan.js';
import { MustfailError } from '../../base/error.js';
import { POLL_MS } from './board.js';
import type { Link } from './connect.js';
import type { Job, Reply } from './messages.js';

/** How long workers get to hand in the attempts that they cut short. */
const GRACE_MS = 10_000;
/** Replies wait in a capped stream, which must hold the events of every job that is out. */
const EVENTS_A_JOB = 20;

/** One grid's queue, from the side that fills it. */
export interface Jobs {
  ask(job: Job): Promise<Reply>;
  /** Hands out no further job. */
  pause(): Promise<void>;
  /** Waits, though not for long, for the jobs that workers hold. */
  settle(): Promise<void>;
  /** Fails every job that is out, and every later one. */
  fail(error: unknown): void;
  close(): Promise<void>;
}

export function openJobs(link: Link, name: string, concurrency: number, onNote: (text: string) => void): Jobs {
  const { bullmq, redis, options } = link;
  const streams = { events: { maxLen: Math.max(1000, concurrency * EVENTS_A_JOB) } };
  const queue = new bullmq.Queue<Job, Reply>(name, { ...options, connection: redis, streams });
  const events = new bullmq.QueueEvents<Reply>(name, { ...options, lastEventId: '0' });
  const out = new Map<string, { resolve(reply: Reply): void; reject(error: unknown): void }>();
  let failure: MustfailError | undefined;

  function fail(error: unknown): void {
    failure ??= link.failure(error);
    for (const { reject } of out.values()) reject(failure);
  }
  queue.on('error', fail);
  events.on('error', fail);
  events.on('completed', ({ jobId, returnvalue }) => out.get(jobId)?.resolve(returnvalue));
  events.on('stalled', ({ jobId }) => onNote(`The worker that held ${jobId} is gone, so another makes it again.`));
  events.on('failed', ({ jobId, failedReason }) => {
    out.get(jobId)?.reject(new MustfailError('environment', `No worker could finish ${jobId}: ${failedReason}.`));
  });

  return {
    fail,
    ask(job) {
      if (failure) return Promise.reject(failure);
      const jobId = `${job.run.cell}/${runName(job.run)}${job.attempt > 1 ? `.a${job.attempt}` : ''}`;
      return new Promise<Reply>((resolve, reject) => {
        out.set(jobId, { resolve, reject });
        queue.add('attempt', job, { jobId, removeOnComplete: true, removeOnFail: true }).catch(fail);
      }).finally(() => out.delete(jobId));
    },
    pause: () => queue.pause(),
    async settle() {
      const deadline = Date.now() + GRACE_MS;
      while ((await queue.getActiveCount()) > 0 && Date.now() < deadline) await sleep(POLL_MS / 5);
      // The last reply may still be on its way.
      await sleep(POLL_MS);
    },
    async close() {
      await queue.obliterate({ force: true }).catch(() => {});
      await Promise.allSettled([events.close(), queue.close()]);
    },
  };
}
