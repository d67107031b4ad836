import { setMaxListeners } from 'node:events';
import { availableParallelism } from 'node:os';
import { checkKnown, checkUsage } from '../../base/usage.js';
import { openSandbox } from '../../sandbox/sandbox.js';
import { SANDBOX_NAMES } from '../../sandbox/types.js';
import { pythonOf } from './place.js';
import type { Task } from './rig.js';
import { tryTask } from './try-task.js';
import type { Settings, TaskLine } from './types.js';

/** Each task at a time has a sandbox of its own, with all the memory that the task asks for. */
const MOST_AT_A_TIME = 4;

/** Where tasks are tried: on this machine, or by the workers of a queue. */
export interface Runner {
  atATime: number;
  run(task: Task): Promise<TaskLine>;
  close(): Promise<void>;
}

export interface Machine {
  sandbox?: string;
  python?: string;
}

/** `inImages` says that the tasks are Harbor's. */
export async function runHere({ sandbox, python }: Machine, settings: Settings, inImages: boolean): Promise<Runner> {
  // A sandbox or a Python that was named and does not start is one mistake, and not one for each task.
  if (sandbox !== undefined) {
    checkKnown('sandbox', sandbox, SANDBOX_NAMES);
    checkUsage(
      sandbox !== 'none' || !inImages,
      'A task needs a sandbox, for its /app and /tests. Give --sandbox bwrap or container.',
    );
    await openSandbox({ kind: sandbox, image: inImages ? 'its own' : undefined });
  }
  if (python !== undefined) await pythonOf({ python });
  const closing = new AbortController();
  setMaxListeners(0, closing.signal);
  const where = { ...settings, sandbox, python, signal: closing.signal };
  const running = new Set<Promise<unknown>>();
  return {
    atATime: Math.min(availableParallelism(), MOST_AT_A_TIME),
    run(one) {
      const line = tryTask(one, where);
      running.add(line);
      return line.finally(() => running.delete(line));
    },
    async close() {
      closing.abort();
      await Promise.allSettled(running);
    },
  };
}
