// Linux limits the memory of one process at a time, and says nothing when a limit is met. This adds up a whole tree, and
// says which limit it broke.

import { readdirSync, readFileSync, statfsSync } from 'node:fs';
import type { Limits } from './types.js';

const EVERY_MS = 200;

export const BROKE = {
  memory: ({ memoryMb }: Limits) => `used more than ${memoryMb} MiB of memory`,
  processes: ({ processes }: Limits) => `started more than ${processes} processes`,
  disk: ({ diskMb }: Limits) => `filled its ${diskMb} MiB of disk`,
};

/** Returns the function that stops watching. `ownDisk` says that the tree has a root file system of its own. */
export function watchTree(root: number, limits: Limits, kill: (reason: string) => void, ownDisk: boolean): () => void {
  if (process.platform !== 'linux') return () => {};
  // Whether each process belongs to the tree is kept, so that only those which do are read again.
  let known = new Map([[root, true]]);

  function look(): void {
    const now = new Map<number, boolean>();
    const belongs = (pid: number): boolean => {
      if (!now.has(pid)) now.set(pid, known.get(pid) ?? (pid > 1 && belongs(fieldOf(statusOf(pid), 'PPid'))));
      return now.get(pid) as boolean;
    };
    const tree = readdirSync('/proc')
      .map(Number)
      .filter((pid) => pid > 0 && belongs(pid));
    known = now;
    const statuses = tree.map(statusOf);
    const total = (name: string): number => statuses.reduce((sum, status) => sum + fieldOf(status, name), 0);
    const inner = tree.find((pid) => pid !== root);
    if (total('Threads') > limits.processes) kill(BROKE.processes(limits));
    else if (total('RssAnon') + total('RssShmem') > limits.memoryMb * 1024) kill(BROKE.memory(limits));
    else if (ownDisk && inner !== undefined && isFull(`/proc/${inner}/root`)) kill(BROKE.disk(limits));
  }

  const timer = setInterval(look, EVERY_MS).unref();
  return () => clearInterval(timer);
}

function fieldOf(status: string, name: string): number {
  return Number(new RegExp(`^${name}:\\s*(\\d+)`, 'm').exec(status)?.[1] ?? 0);
}

function statusOf(pid: number): string {
  try {
    return readFileSync(`/proc/${pid}/status`, 'latin1');
  } catch {
    // It has just ended.
    return '';
  }
}

function isFull(folder: string): boolean {
  try {
    const { blocks, bavail } = statfsSync(folder);
    return blocks > 0 && bavail === 0;
  } catch {
    return false;
  }
}
