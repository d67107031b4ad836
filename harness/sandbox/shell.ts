// A sandbox that lasts: one shell in it runs script after script, on the same files. A script costs a few milliseconds,
// where the `exec` of a container engine costs a hundred.

import {
  chmodSync,
  copyFileSync,
  lstatSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readlinkSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join, posix } from 'node:path';
import { type ChildOptions, runAtLast, startChild, TIMED_OUT } from '../base/child.js';
import { shellWord } from '../base/shell.js';
import { LONGEST_TIMER_MS } from '../base/usage.js';
import { lastWords } from './probe.js';
import { openSandbox, type SandboxRequest } from './sandbox.js';

/** The sandbox has ended. The message says how, such as "timed out after 5 s". */
export class ShellEnded extends Error {}

export interface Shell {
  /** The paths of this machine that it shows, besides the system's. */
  shown: string[];
  /** Gives what a POSIX script printed. Whatever it leaves running must not hold its output. One runs at a time. */
  run(script: string, timeoutMs?: number): Promise<string>;
  /** Gives a path at which the next script can read these bytes. */
  offer(bytes: Buffer): string;
  /** The same for a folder of this machine, without what `skips` names by its path in the folder. */
  offerFolder(folder: string, skips?: (path: string) => boolean): string;
  /** Those of the files that can be read. `wrap` may have another user read them. */
  read(paths: readonly string[], wrap?: (script: string) => string): Promise<Map<string, Buffer>>;
  close(): Promise<void>;
}

/** For the scripts that only move files about. */
const CHORE_MS = 300_000;

/** It is sent `{"job":N}`, and answers with the output of the script in the folder N. */
const LOOP = `while read -r line; do
  job=\${line#*:}; job=\${job%?}
  printf '{"output":"'; sh "$0/$job/script" </dev/null 2>&1 | base64 | tr -d '\\n'; echo '"}'
done`;

export async function openShell(
  request: SandboxRequest,
  options: Pick<ChildOptions, 'env' | 'signal'> = {},
): Promise<Shell> {
  const tray = realpathSync(mkdtempSync(join(tmpdir(), 'mustfail-')));
  const removeTray = runAtLast(`rm -rf ${shellWord(tray)}`);
  const sandbox = await openSandbox({ ...request, read: [...(request.read ?? []), tray] }).catch(async (error) => {
    await removeTray();
    throw error;
  });
  let [job, offered] = [0, 0];
  let answer: (output: string) => void = () => {};
  const child = startChild({
    ...options,
    command: ['/bin/sh', '-c', LOOP, tray],
    sandbox,
    channel: 'stdio',
    onMessage: ({ output }) => answer(Buffer.from(String(output), 'base64').toString()),
  });
  const ended = child.exited.then(async (exit) => {
    await removeTray();
    // A reply that was cut short counts as standard error.
    return (
      exit.killed ?? `ended its sandbox: ${lastWords({ ...exit, stderr: exit.stderr.replace(/\{"output":".*/g, '') })}`
    );
  });

  function place(name: string): string {
    if (child.isAlive()) mkdirSync(join(tray, `${job}`), { recursive: true });
    return join(tray, `${job}`, name);
  }

  function offer(bytes: Buffer | string, path = place(`${offered++}`)): string {
    if (child.isAlive()) writeFileSync(path, bytes);
    return path;
  }

  async function run(script: string, timeoutMs = CHORE_MS): Promise<string> {
    offer(script, place('script'));
    const timer = setTimeout(
      child.kill,
      Math.min(timeoutMs, LONGEST_TIMER_MS),
      `${TIMED_OUT} after ${Math.round(timeoutMs / 1000)} s`,
    );
    try {
      return await new Promise<string>((resolve, reject) => {
        answer = resolve;
        ended.then((reason) => reject(new ShellEnded(reason)));
        child.send({ job });
      });
    } finally {
      clearTimeout(timer);
      rmSync(join(tray, `${job++}`), { recursive: true, force: true });
    }
  }

  return {
    shown: [...(request.read ?? []), tray],
    run,
    offer,
    offerFolder(folder, skips = () => false) {
      const path = place(`${offered++}`);
      if (child.isAlive()) copyFolder(folder, path, skips);
      return path;
    },
    async read(paths, wrap = (script) => script) {
      if (paths.length === 0) return new Map();
      const each = 'base64 <"$path" || printf "?"; printf :';
      const printed = await run(wrap(`for path in ${paths.map(shellWord).join(' ')}; do ${each}; done 2>/dev/null`));
      const parts = printed.split(':');
      return new Map(
        paths.flatMap((path, at) =>
          parts[at]?.includes('?') === false ? [[path, Buffer.from(parts[at], 'base64')]] : [],
        ),
      );
    },
    async close() {
      child.kill('was closed');
      await ended;
    },
  };
}

/** Links are copied as links, so that none brings in a file from elsewhere. The copy can be read by any user and changed. */
function copyFolder(from: string, to: string, skips: (path: string) => boolean, within = ''): void {
  mkdirSync(to);
  for (const name of readdirSync(from).filter((name) => !skips(posix.join(within, name)))) {
    const [source, target] = [join(from, name), join(to, name)];
    const stats = lstatSync(source);
    if (stats.isDirectory()) copyFolder(source, target, skips, posix.join(within, name));
    else if (stats.isSymbolicLink()) symlinkSync(readlinkSync(source), target);
    else if (stats.isFile()) {
      copyFileSync(source, target);
      chmodSync(target, stats.mode & 0o111 ? 0o755 : 0o644);
    }
  }
}
