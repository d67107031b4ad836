import { randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseTrace, tracePath, traceText } from '../../../ledger/folder.js';
import { planDigest, runId } from '../../../ledger/plan.js';
import { rulesOf } from '../../../ledger/run/rules.js';
import type { Plan } from '../../../ledger/types.js';
import { traceProblems } from '../../../ledger/verify/runs.js';
import { MustfailError, messageOf } from '../../base/error.js';
import { version } from '../../base/package.js';
import type { Attempt, Executor } from '../4-attempt.js';
import type { GridResult } from '../conclude.js';
import { DEFAULTS, type GridOptions } from '../options.js';
import { carryOut, prepare } from '../run-grid.js';
import type { GridNotice, Job, Reply } from './redis.js';
import { connect, type Link, openBoard, POLL_MS } from './redis.js';
import { openRoster, type Roster } from './roster.js';

const JOBS_OUT = 64;

interface QueuedOptions extends Omit<GridOptions, 'endpoint' | 'replay'> {
  /** Model calls a minute, over all workers. */
  rate?: number;
}

/** As `runGrid`, but workers make the attempts. This side holds the folder, and no key. */
export async function runQueued(url: string, options: QueuedOptions): Promise<GridResult> {
  const { timeoutMs = DEFAULTS.timeoutMs, rate, signal, onNote = () => {} } = options;
  // A Redis that comes back may have lost the jobs. Stopping is safe, because the folder resumes.
  const link = await connect(url, { reconnect: false });
  const failed = (error: unknown): never => {
    throw link.failure(error);
  };
  try {
    const roster = openRoster(link, { timeoutMs, signal, onNote });
    const grid = await prepare(options, (model) => roster.wires(model).catch(failed));
    // A job that is out cannot be held back, so under a cost limit none waits in the queue.
    const slots = options.maxCost === undefined ? 0 : await roster.slots(grid.plan.model.name).catch(failed);
    const concurrency = options.concurrency ?? (slots || JOBS_OUT);
    return await carryOut(grid, { ...options, concurrency }, async (plan) =>
      createQueueExecutor(link, { notice: { mustfail: version, plan, timeoutMs, rate }, roster, concurrency, onNote }),
    );
  } finally {
    link.redis.disconnect();
  }
}

interface Settings {
  notice: GridNotice;
  roster: Roster;
  concurrency: number;
  onNote(text: string): void;
}

/** Each command has a queue of its own, so a worker that refuses the plan never holds one of its jobs. */
function createQueueExecutor(link: Link, { notice, roster, concurrency, onNote }: Settings): Executor {
  const name = `${notice.plan.name}-${randomBytes(4).toString('hex')}`;
  const grids = openBoard<GridNotice>(link.redis, 'grids');
  const jobs = openJobs(link, name, concurrency, onNote);
  const read = replyReader(notice.plan);
  const closing = new AbortController();
  let posted: Promise<void> | undefined;

  /** Workers cut their runs short when the notice goes, and those attempts are evidence too. */
  async function keepPosted(stop: AbortSignal): Promise<void> {
    const over = AbortSignal.any([stop, closing.signal]);
    try {
      while (!over.aborted) {
        await grids.renew(name, notice);
        await roster.check(name, notice.plan.model);
        await sleep(POLL_MS, undefined, { signal: over }).catch(() => {});
      }
      await jobs.pause();
    } finally {
      await grids.withdraw(name).catch(() => {});
    }
    if (!stop.aborted) return;
    await jobs.settle();
    throw stop.reason;
  }

  return {
    async attempt(run, attempt, signal, basis) {
      posted ??= keepPosted(signal).catch(jobs.fail);
      return read({ run, attempt }, await jobs.ask({ run, attempt, basis: basis.map(traceText) }));
    },
    async close() {
      closing.abort();
      await posted;
      await jobs.close();
    },
  };
}

/** How long workers get to hand in the attempts that they cut short. */
const GRACE_MS = 10_000;
/** Replies wait in a capped stream, which must hold the events of every job that is out. */
const EVENTS_A_JOB = 20;

/** One grid's queue, from the side that fills it. */
interface Jobs {
  ask(job: Job): Promise<Reply>;
  /** Hands out no further job. */
  pause(): Promise<void>;
  /** Waits, though not for long, for the jobs that workers hold. */
  settle(): Promise<void>;
  /** Fails every job that is out, and every later one. */
  fail(error: unknown): void;
  close(): Promise<void>;
}

function openJobs(link: Link, name: string, concurrency: number, onNote: (text: string) => void): Jobs {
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
      const jobId = `${runId(job.run)}${job.attempt > 1 ? `.a${job.attempt}` : ''}`;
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

/** A trace that came over the network passes the checks of `verify` before it may become evidence. */
function replyReader(plan: Plan): (job: Job, reply: Partial<Reply> | null) => Attempt {
  const digest = planDigest(plan);
  const rules = rulesOf(plan);
  return ({ run, attempt }, reply) => {
    const from = `Worker ${reply?.worker}`;
    const code = reply?.fatal?.code === 'input' || reply?.fatal?.code === 'endpoint' ? reply.fatal.code : 'environment';
    const fatal = reply?.fatal ? new MustfailError(code, `${from}: ${reply.fatal.message}`) : undefined;
    if (fatal && reply?.trace === undefined) throw fatal;
    try {
      const trace = parseTrace(String(reply?.trace), tracePath(run, attempt));
      const own = rules.find(({ cell }) => cell.name === run.cell) as (typeof rules)[number];
      const [problem] = traceProblems(trace, { ...run, plan, planDigest: digest, attempt, previous: undefined }, own);
      if (problem) throw new Error(`${tracePath(run, attempt)}: ${problem}`);
      return { trace, fatal };
    } catch (cause) {
      const message = `${from} sent a trace that does not hold, and it was not kept. ${messageOf(cause)}`;
      throw new MustfailError('environment', message, { cause });
    }
  };
}
