import { messageOf } from '../harness/base/error.js';
import { untilAborted } from '../harness/base/until-aborted.js';
import { runJob } from './pool/job.js';
import { startWorker, type Worker } from './pool/worker.js';
import type { FrameworkEntry, WorkerPool } from './types.js';

export interface PoolOptions {
  /** How long a worker may take to load its framework. */
  loadMs?: number;
  /** How long a worker may take to answer a cancellation before it is killed. */
  graceMs?: number;
}

/** One warm worker a framework, started on first use and again whenever it has died. */
export function createWorkerPool({ loadMs = 180_000, graceMs = 5000 }: PoolOptions = {}): WorkerPool {
  const workers = new Map<string, Worker>();
  let lastJob = 0;

  function workerOf(framework: FrameworkEntry): Worker {
    const current = workers.get(framework.name);
    if (current?.isAlive()) return current;
    const started = startWorker(framework, loadMs);
    workers.set(framework.name, started);
    return started;
  }

  return {
    warm: (framework) => workerOf(framework).ready,
    async run(framework, job, callTool, { timeoutMs, signal }) {
      if (signal?.aborted) return { ending: 'timeout' };
      const worker = workerOf(framework);
      try {
        await untilAborted(worker.ready, signal);
      } catch (error) {
        return { ending: 'worker_died', message: messageOf(error) };
      }
      if (signal?.aborted) return { ending: 'timeout' };
      return runJob(worker, ++lastJob, job, callTool, { timeoutMs, graceMs, signal });
    },
    async close(framework) {
      const chosen = [...workers].filter(([name]) => !framework || name === framework.name);
      await Promise.all(chosen.map(([, worker]) => worker.close()));
    },
  };
}
