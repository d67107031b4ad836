import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { scratch } from '../../test/cli.js';

/** The same framework, in a worker that can reach one loopback port. `targets` lists all that it tried to reach. */
export function confine(framework, port) {
  const log = join(scratch({ log: '' }), 'log');
  const [program, ...args] = framework.command;
  const guard =
    program === process.execPath
      ? ['--import', `${new URL('one-port.mjs', import.meta.url)}?${new URLSearchParams({ port, log })}`]
      : [fileURLToPath(new URL('one_port.py', import.meta.url)), String(port), log];
  return {
    framework: { ...framework, command: [program, ...guard, ...args] },
    targets: () => [...new Set(readFileSync(log, 'utf8').split('\n').filter(Boolean))],
  };
}
