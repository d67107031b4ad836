import { randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Executor } from '../executor.js';
import { openBoard, POLL_MS } from './board.js';
import type { Link } from './connect.js';
import { openJobs } from './jobs.js';
import type { GridNotice } from './messages.js';
import { replyReader } from './reply.js';
import type { Roster } from './roster.js';

interface Settings {
  notice: GridNotice;
  roster: Roster;
  concurrency: number;
  onNote(text: string): void;
}

/** Each command has a queue of its own, so a worker that refuses the plan never holds one of its jobs. */
export function createQueueExecutor(link: Link, { notice, roster, concurrency, onNote }: Settings): Executor {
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
    async attempt(run, attempt, signal) {
      posted ??= keepPosted(signal).catch(jobs.fail);
      return read({ run, attempt }, await jobs.ask({ run, attempt }));
    },
    async close() {
      closing.abort();
      await posted;
      await jobs.close();
    },
  };
}
