import { DEFAULTS, type GridOptions } from '../options.js';
import { prepareGrid } from '../prepare.js';
import { carryOut, type GridResult } from '../run-grid.js';
import { connect } from './connect.js';
import { createQueueExecutor } from './executor.js';
import { openRoster } from './roster.js';

const JOBS_OUT = 64;

export interface QueuedOptions extends Omit<GridOptions, 'endpoint' | 'replay'> {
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
    const grid = await prepareGrid(options, (model) => roster.wires(model).catch(failed));
    const { plan } = grid;
    // A job that is out cannot be held back, so under a cost limit none waits in the queue.
    const slots = options.maxCost === undefined ? 0 : await roster.slots(plan.model.name).catch(failed);
    const concurrency = options.concurrency ?? (slots || JOBS_OUT);
    const settings = { notice: { plan, timeoutMs, rate }, roster, concurrency, onNote };
    return await carryOut(grid, { ...options, concurrency }, async () => createQueueExecutor(link, settings));
  } finally {
    link.redis.disconnect();
  }
}
