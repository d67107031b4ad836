import { join } from 'node:path';

/** The default output of a command that has no plan to name its folder by. */
export function datedFolder(command: string): string {
  return join('mustfail-out', `${command}-${new Date().toISOString().replace(/[-:.]/g, '')}`);
}
