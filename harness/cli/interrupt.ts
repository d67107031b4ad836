import { Exit } from './exit.js';
import { exitNow } from './lifetime.js';

/** Aborts on the first Ctrl-C or SIGTERM, so that work can stop in order. The second one exits at once. */
export function interruption(): AbortSignal {
  const controller = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM'] as const) {
    process.on(signal, () => (controller.signal.aborted ? exitNow(Exit.interrupted) : controller.abort()));
  }
  return controller.signal;
}
