import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { type Command, mustfail, program, withServer } from './processes.js';
import type { Bench } from './types.js';

/** A run of `order-draft` asks for three tools in turn, and then answers. */
export const CALLS_A_RUN = 4;
const CORE_CELLS = 5;

export interface Endpoint {
  origin: string;
  /** Does the work, and throws unless exactly this many calls arrived meanwhile. */
  expecting<T>(calls: number, work: () => Promise<T>): Promise<T>;
}

/** A loopback endpoint in a process of its own, which answers every chat completion after `delayMs`. */
export function withEndpoint<T>(bench: Bench, delayMs: number, work: (endpoint: Endpoint) => Promise<T>): Promise<T> {
  const server = { command: program('endpoint', String(delayMs)), ready: /(http:\S+)\n/ };
  return withServer(bench, server, ([origin = '']) => {
    const served = async (): Promise<number> => Number(await (await fetch(origin)).text());
    return work({
      origin,
      async expecting(calls, timedWork) {
        const before = await served();
        const result = await timedWork();
        const arrived = (await served()) - before;
        if (arrived !== calls) throw new Error(`${arrived} calls reached the endpoint, not ${calls}.`);
        return result;
      },
    });
  });
}

/** Runs of the core grid on `openai`, into a new folder. */
export function runsAgainst({ folder }: Bench, { origin }: Endpoint, runs: number, concurrency: number): Command {
  return mustfail(
    ...['run', 'core', '--frameworks', 'openai', '--model', 'bench', '--base-url', origin],
    ...[
      '--seeds',
      `${runs / CORE_CELLS}`,
      '--concurrency',
      `${concurrency}`,
      '--out',
      mkdtempSync(join(folder, 'runs-')),
    ],
  );
}
