import { MustfailError } from '../base/error.js';
import { serveQueue } from '../grid/queue/worker.js';
import { endpointOf } from './endpoint.js';
import { Exit, interruption } from './exit.js';
import type { ModelFlags } from './flags.js';
import { note } from './output.js';

interface WorkerFlags extends Omit<ModelFlags, 'replay'> {
  queue: string;
  concurrency?: number;
}

export async function worker({ queue, concurrency, model = 'scripted', baseUrl }: WorkerFlags): Promise<void> {
  const serves = model === 'scripted' ? undefined : { model, endpoint: endpointOf({ baseUrl }) };
  if (baseUrl && !serves) throw new MustfailError('usage', 'Name the model that the endpoint serves, with --model.');
  await serveQueue(queue, { serves, concurrency, signal: interruption(), onNote: note });
  process.exitCode = Exit.interrupted;
}
