import { randomBytes } from 'node:crypto';
import { hostname } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Endpoint } from '../../../recorder/types.js';
import { spokenWires } from '../../../recorder/wires.js';
import { messageOf } from '../../base/error.js';
import { counted } from '../../base/printable.js';
import { CONCURRENCY } from '../options.js';
import { createAccept } from './accept.js';
import { openBoard, POLL_MS } from './board.js';
import { connect, type Link } from './connect.js';
import type { GridNotice, WorkerNotice } from './messages.js';
import { type Shift, startShift } from './shift.js';

export interface WorkerOptions {
  /** The one model that it calls besides the scripted one, and the one place where its keys go. */
  serves?: { model: string; endpoint: Endpoint };
  /** For each grid. */
  concurrency?: number;
  signal: AbortSignal;
  onNote(text: string): void;
}

/** Makes the runs of every posted grid that it can make alike, until the signal. */
export async function serveQueue(url: string, options: WorkerOptions): Promise<void> {
  const link = await connect(url, { reconnect: true });
  await serve(link, options).finally(() => link.redis.disconnect());
}

async function serve(link: Link, { serves, signal, onNote, ...options }: WorkerOptions): Promise<void> {
  const worker = `${hostname()}-${randomBytes(3).toString('hex')}`;
  const concurrency = options.concurrency ?? CONCURRENCY[serves ? 'endpoint' : 'scripted'];
  const accept = await createAccept(process.cwd(), serves?.model);
  const offer = serves && { model: serves.model, wires: await spokenWires(serves.endpoint, serves.model) };
  const grids = openBoard<GridNotice>(link.redis, 'grids');
  const workers = openBoard<WorkerNotice>(link.redis, 'workers');
  const refusals = new Map<string, string | null>();
  const shifts = new Map<string, Shift>();

  async function weigh(queue: string): Promise<void> {
    const notice = await grids.read(queue);
    if (!notice) return;
    const { plan, timeoutMs, rate } = notice;
    try {
      const order = { queue, worker, grid: await accept(plan), endpoint: serves?.endpoint, concurrency };
      shifts.set(queue, await startShift(link, { ...order, timeoutMs, rate }));
      refusals.set(queue, null);
      onNote(`Working on ${queue}.`);
    } catch (error) {
      refusals.set(queue, messageOf(error));
      onNote(`This worker refuses ${queue}. ${messageOf(error)}`);
    }
  }

  async function leave(queue: string, how: keyof Shift): Promise<void> {
    const shift = shifts.get(queue);
    shifts.delete(queue);
    refusals.delete(queue);
    if (shift) onNote(`Left ${queue} after ${counted(await shift[how](), 'attempt')}.`);
  }

  async function poll(): Promise<void> {
    const posted = await grids.ids();
    for (const queue of refusals.keys()) if (!posted.includes(queue)) void leave(queue, 'cut');
    for (const queue of posted) if (!refusals.has(queue) && !signal.aborted) await weigh(queue);
    await workers.post(worker, { serves: offer, concurrency, refusals: Object.fromEntries(refusals) });
  }

  let state: 'new' | 'up' | 'down' = 'new';
  async function keepPolling(until: AbortSignal): Promise<void> {
    while (!until.aborted) {
      try {
        await poll();
        if (state !== 'up') onNote(`Worker ${worker} is ready on ${link.address}.`);
        state = 'up';
      } catch (error) {
        if (state === 'new') throw link.failure(error, 'Check --queue, and what its user may do.');
        if (state === 'up') onNote(link.failure(error, 'Trying again until it is back.').message);
        state = 'down';
      }
      await sleep(POLL_MS, undefined, { signal: until }).catch(() => {});
    }
  }

  await keepPolling(signal);
  if (shifts.size > 0) onNote('Finishing the runs in hand. Interrupt again to leave them to other workers.');
  await Promise.all([...shifts.keys()].map((queue) => leave(queue, 'finish')));
  await workers.withdraw(worker).catch(() => {});
}
