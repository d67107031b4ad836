import { existsSync, readFileSync } from 'node:fs';

/** Where nothing reaps orphans, an ended process stays as a zombie. */
export function isRunning(pid) {
  try {
    process.kill(pid, 0);
    return !existsSync('/proc/self') || !/\) Z/.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}
