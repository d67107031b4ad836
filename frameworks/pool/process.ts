import { spawn } from 'node:child_process';
import { dirname } from 'node:path';
import { codeOf } from '../../harness/base/error.js';
import { onLines } from '../protocol.js';
import type { FrameworkEntry } from '../types.js';
import { workerEnvironment } from './environment.js';

const MAX_LINE_LENGTH = 64 * 1024 * 1024;
const DRAIN_MS = 1000;
const hasGroups = process.platform !== 'win32';

export interface WorkerProcess {
  write(line: string): void;
  /** Kills the process and all that it started. The first reason given is the one that `ended` reports. */
  kill(reason: string): void;
  isAlive(): boolean;
  /** Resolves with why the process ended, as the rest of a sentence. */
  ended: Promise<string>;
}

export function startProcess(
  { command: [program = '', ...args], file }: FrameworkEntry,
  listeners: { onLine(line: string): void; onPrint(text: string): void },
): WorkerProcess {
  // A process group of its own keeps the terminal's Ctrl-C away from the worker.
  const child = spawn(program, args, { cwd: dirname(file), env: workerEnvironment(), detached: hasGroups });
  let why: string | undefined;

  function kill(reason: string): void {
    if (why !== undefined) return;
    why = reason;
    if (child.pid === undefined) return;
    try {
      process.kill(hasGroups ? -child.pid : child.pid, 'SIGKILL');
    } catch {
      // It has gone already.
    }
  }

  onLines(child.stdout, listeners.onLine, (length) => {
    if (length > MAX_LINE_LENGTH) kill('wrote a line of more than 64 MiB');
  });
  child.stderr.setEncoding('utf8').on('data', listeners.onPrint);
  // A write can only fail because the worker has ended, which `exit` reports better.
  child.stdin.on('error', () => {});
  child.on('error', (error) => kill(`could not start ${program} (${codeOf(error) ?? error.message})`));
  child.on('exit', (code, signal) => {
    kill(signal ? `was killed by ${signal}` : `exited with code ${code}`);
    // Something that left the group could hold the pipes open for ever.
    setTimeout(() => [child.stdout, child.stderr].map((stream) => stream.destroy()), DRAIN_MS).unref();
  });

  return {
    write: (line) => void child.stdin.write(`${line}\n`),
    kill,
    isAlive: () => why === undefined,
    ended: new Promise((resolve) => child.on('close', () => resolve(why ?? 'ended'))),
  };
}
