import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { builtFile, packageRoot } from '../../harness/base/package.js';
import type { Bench } from './types.js';

export type Command = readonly string[];

export const node = (...args: string[]): Command => [process.execPath, ...args];
export const mustfail = (...args: string[]): Command => node(builtFile('harness/cli/main.js'), ...args);

/** What is timed is plain JavaScript, so that no contender pays for a TypeScript loader. */
export function program(name: string, ...args: string[]): Command {
  return node(join(packageRoot, 'scripts/bench/programs', `${name}.mjs`), ...args);
}

/** With none of the developer's keys, proxies or Node settings, some of which slow every start. */
function start({ folder }: Bench, [file = '', ...args]: Command, env = {}): ChildProcessWithoutNullStreams {
  const child = spawn(file, args, { cwd: folder, env: { PATH: process.env.PATH, HOME: folder, ...env } });
  child.stdin.end();
  return child;
}

interface Options {
  env?: Record<string, string>;
  /** Gets all that the process has written so far, and the seconds since its start. */
  onOutput?(output: string, seconds: number): void;
}

/** Times a whole process, which has to succeed. */
export async function timed(bench: Bench, command: Command, options: Options = {}): Promise<{ seconds: number }> {
  const started = performance.now();
  const elapsed = (): number => (performance.now() - started) / 1000;
  const child = start(bench, command, options.env);
  let output = '';
  for (const stream of [child.stdout, child.stderr]) {
    stream.setEncoding('utf8').on('data', (chunk: string) => {
      output += chunk;
      options.onOutput?.(output, elapsed());
    });
  }
  const [code] = await once(child, 'close');
  if (code !== 0) throw new Error(`${command.join(' ')} ended with ${code}:\n${output.slice(-2000)}`);
  return { seconds: elapsed() };
}

export async function outputOf(bench: Bench, command: Command): Promise<string> {
  let all = '';
  await timed(bench, command, { onOutput: (output) => (all = output) });
  return all;
}

const REPORT_PEAK = `data:text/javascript,process.on('exit', () => console.error('peak', process.resourceUsage().maxRSS))`;

/** Also reads the peak memory of a Node process, without its children's. */
export async function weighed(bench: Bench, [, ...args]: Command): Promise<{ seconds: number; mebibytes: number }> {
  let peak = Number.NaN;
  const { seconds } = await timed(bench, node('--import', REPORT_PEAK, ...args), {
    onOutput: (output) => (peak = Number(/^peak (\d+)$/m.exec(output)?.[1])),
  });
  return { seconds, mebibytes: peak / 1024 };
}

/** Keeps a server running during `work`, which gets the groups of what the server said when it was `ready`. */
export async function withServer<T>(
  bench: Bench,
  { command, ready, env }: { command: Command; ready: RegExp; env?: Record<string, string> },
  work: (said: string[]) => Promise<T>,
): Promise<T> {
  const child = start(bench, command, env);
  const closed = once(child, 'close');
  const streams = [child.stdout, child.stderr];
  let output = '';
  try {
    const said = await new Promise<string[]>((resolve, reject) => {
      const read = (chunk: Buffer): void => {
        output += chunk;
        const match = ready.exec(output);
        if (!match) return;
        for (const stream of streams) stream.off('data', read).resume();
        resolve(match.slice(1));
      };
      for (const stream of streams) stream.on('data', read);
      closed.then(() => reject(new Error(`${command.join(' ')} did not start:\n${output}`)), reject);
    });
    return await work(said);
  } finally {
    child.kill();
    await closed;
  }
}
