// A queue, from the side that fills it. It knows nothing of what its jobs are.

import { randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Plan } from '../../../ledger/types.js';
import { MustfailError } from '../../base/error.js';
import { type Link, openBoard, openLeases, POLL_MS } from './redis.js';
import type { Roster } from './roster.js';

/** How many jobs wait for workers at a time, unless the user says. */
export const JOBS_OUT = 64;

export interface Posting {
  name: string;
  /** What a worker weighs before it takes a job. */
  notice: object;
  /** The model that a worker must serve, if any. */
  model?: Plan['model'];
  roster: Roster;
  concurrency: number;
  onNote(text: string): void;
}

export interface Queue<Job, Reply> {
  /** The notice is posted with the first job, and withdrawn when that job's signal aborts. */
  ask(id: string, job: Job, stop: AbortSignal): Promise<Reply>;
  close(): Promise<void>;
}

/** Each command has a queue of its own, so a worker that refuses the plan never holds one of its jobs. */
export function openQueue<Job, Reply>(link: Link, posting: Posting): Queue<Job, Reply> {
  const { notice, model, roster } = posting;
  const name = `${posting.name}-${randomBytes(4).toString('hex')}`;
  const notices = openBoard<object>(link.redis, 'grids');
  const leases = openLeases(link);
  const jobs = openJobs<Job, Reply>(link, name, posting);
  const closing = new AbortController();
  let posted: Promise<void> | undefined;

  /** Workers cut their runs short when the notice goes, and those attempts are evidence too. */
  async function keepPosted(stop: AbortSignal): Promise<void> {
    const over = AbortSignal.any([stop, closing.signal]);
    try {
      await leases.ids();
      while (!over.aborted) {
        await leases.renew(name, {});
        await notices.renew(name, notice);
        await roster.check(name, model);
        await sleep(POLL_MS, undefined, { signal: over }).catch(() => {});
      }
      await jobs.pause();
    } finally {
      await notices.withdraw(name).catch(() => {});
    }
    if (!stop.aborted) return;
    await jobs.settle();
    throw stop.reason;
  }

  return {
    ask(id, job, stop) {
      posted ??= keepPosted(stop).catch(jobs.fail);
      return jobs.ask(id, job);
    },
    async close() {
      closing.abort();
      await posted;
      await jobs.close();
      await leases.withdraw(name).catch(() => {});
    },
  };
}

/** How long workers get to hand in the attempts that they cut short. */
const GRACE_MS = 10_000;
/** Replies wait in a capped stream, which must hold the events of every job that is out. */
const EVENTS_A_JOB = 20;

interface Jobs<Job, Reply> {
  ask(id: string, job: Job): Promise<Reply>;
  /** Hands out no further job. */
  pause(): Promise<void>;
  /** Waits, though not for long, for the jobs that workers hold. */
  settle(): Promise<void>;
  /** Fails every job that is out, and every later one. */
  fail(error: unknown): void;
  close(): Promise<void>;
}

function openJobs<Job, Reply>(link: Link, name: string, { concurrency, onNote }: Posting): Jobs<Job, Reply> {
  const { bullmq, redis, options } = link;
  const streams = { events: { maxLen: Math.max(1000, concurrency * EVENTS_A_JOB) } };
  const queue = new bullmq.Queue(name, { ...options, connection: redis, streams });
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
    ask(jobId, job) {
      if (failure) return Promise.reject(failure);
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
