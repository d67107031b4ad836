import { MustfailError } from '../base/error.js';
import { serveQueue } from '../grid/queue/worker.js';
import { endpointOf } from './endpoint.js';
import { Exit, interruption } from './exit.js';
import type { ModelFlags } from './flags.js';
import { note } from './output.js';

interface WorkerFlags extends Omit<ModelFlags, 'replay'> {
  queue: string;
  concurrency?: number;
  sandbox?: string;
  python?: string;
}

export async function worker(flags: WorkerFlags): Promise<void> {
  const { queue, concurrency, model = 'scripted', baseUrl } = flags;
  const serves = model === 'scripted' ? undefined : { model, endpoint: endpointOf({ baseUrl }) };
  if (baseUrl && !serves) throw new MustfailError('usage', 'Name the model that the endpoint serves, with --model.');
  await serveQueue(queue, {
    serves,
    concurrency,
    otherWork: async (notice) => (await import('../sources/task/queue.js')).taskWork(notice, flags),
    signal: interruption(),
    onNote: note,
  });
  process.exitCode = Exit.interrupted;
}
