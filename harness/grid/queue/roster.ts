import { setTimeout as sleep } from 'node:timers/promises';
import type { Plan } from '../../../ledger/types.js';
import type { Wire } from '../../../recorder/types.js';
import { MustfailError } from '../../base/error.js';
import type { Link, WorkerNotice } from './redis.js';
import { openBoard, POLL_MS } from './redis.js';

/** Workers that start together do not arrive together, so the first refusal is not the last word. */
const PATIENCE_WITH_REFUSALS_MS = 10_000;

interface Settings {
  /** How long to do without a worker. */
  timeoutMs: number;
  signal?: AbortSignal;
  onNote(text: string): void;
}

/** The workers, as `run` sees them. It tells the user of each refusal, and of having nobody to wait for. */
export interface Roster {
  /** Waits for a worker that serves the model, and gives the wire formats that all such workers speak. */
  wires(model: string): Promise<Wire[]>;
  /** How many runs the workers that serve the model take at a time. */
  slots(model: string): Promise<number>;
  /** Throws once this grid has had no worker for too long. */
  check(queue: string, model?: Plan['model']): Promise<void>;
}

export function openRoster(link: Link, { timeoutMs, signal, onNote }: Settings): Roster {
  const board = openBoard<WorkerNotice>(link.redis, 'workers');
  const told = new Set<string>();
  let aloneSince: number | undefined;

  const tellOnce = (text: string): void => {
    if (!told.has(text)) onNote(text);
    told.add(text);
  };

  async function present(): Promise<(WorkerNotice & { id: string })[]> {
    const notices = await Promise.all((await board.ids()).map(async (id) => ({ id, notice: await board.read(id) })));
    return notices.flatMap(({ id, notice }) => (notice ? [{ ...notice, id }] : []));
  }

  function endure(whom: string, flags: string, patienceMs: number): void {
    const mend = `Start one with: mustfail worker --queue ${link.address}${flags}`;
    if (aloneSince === undefined) onNote(`Waiting for a worker that ${whom}. ${mend}`);
    aloneSince ??= Date.now();
    if (Date.now() - aloneSince > patienceMs) throw new MustfailError('environment', `No worker ${whom}. ${mend}`);
  }

  return {
    async wires(model) {
      while (!signal?.aborted) {
        const offers = (await present()).flatMap(({ serves }) => (serves?.model === model ? [serves.wires] : []));
        if (offers.length > 0) {
          aloneSince = undefined;
          return offers.reduce((shared, wires) => shared.filter((wire) => wires.includes(wire)));
        }
        endure(`serves model "${model}"`, ` --model ${model}`, timeoutMs);
        await sleep(POLL_MS);
      }
      throw new MustfailError('interrupted', 'Interrupted before any run.');
    },
    async slots(model) {
      return (await present()).reduce((sum, each) => sum + (each.serves?.model === model ? each.concurrency : 0), 0);
    },
    async check(queue, model) {
      const workers = await present();
      const refusing = workers.filter(({ refusals }) => refusals[queue]);
      for (const { id, refusals } of refusing) tellOnce(`Worker ${id} refuses the plan. ${refusals[queue]}`);
      const patienceMs = refusing.length > 0 ? Math.min(timeoutMs, PATIENCE_WITH_REFUSALS_MS) : timeoutMs;
      if (workers.length > refusing.length) aloneSince = undefined;
      else endure('takes this plan', !model || model.scripted ? '' : ` --model ${model.name}`, patienceMs);
    },
  };
}
