import { spawn } from 'node:child_process';
import { stopOnExit } from './stop-on-exit.js';
import type { ProcessOptions } from './types.js';

const MAX_OUTPUT_BYTES = 1024 * 1024;
const DRAIN_MS = 1000;

export interface Ending {
  code: number | null;
  signal: NodeJS.Signals | null;
  /** The last `MAX_OUTPUT_BYTES` of each. */
  stdout: string;
  stderr: string;
}

/** Runs a line in the shell, in a process group of its own, all of which ends when the line does or `signal` aborts. */
export function runShell(line: string, input: string, signal: AbortSignal, options: ProcessOptions): Promise<Ending> {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const env = { ...process.env, ...options.env };
    const child = spawn(line, { shell: true, detached: true, cwd: options.cwd, env });
    child.on('error', reject);
    const { pid } = child;
    if (pid === undefined) return;

    const endGroup = (): void => {
      try {
        process.kill(-pid, 'SIGKILL');
      } catch {
        // The group is already empty, or this system has no groups.
        child.kill('SIGKILL');
      }
    };
    const release = stopOnExit(endGroup);
    signal.addEventListener('abort', endGroup);
    const [stdout, stderr] = [tailOf(child.stdout), tailOf(child.stderr)];
    // A command need not read its input.
    child.stdin.on('error', () => undefined).end(input);

    child.on('exit', (code, endedBy) => {
      endGroup();
      release();
      signal.removeEventListener('abort', endGroup);
      // A process that left the group can hold the pipes open for ever.
      const drain = setTimeout(() => {
        setImmediate(() => [child.stdout.destroy(), child.stderr.destroy()]);
      }, DRAIN_MS);
      child.on('close', () => {
        clearTimeout(drain);
        resolve({ code, signal: endedBy, stdout: stdout(), stderr: stderr() });
      });
    });
  });
}

function tailOf(stream: NodeJS.ReadableStream): () => string {
  let kept = Buffer.alloc(0);
  stream.on('data', (chunk: Buffer) => {
    kept = Buffer.concat([kept, chunk]).subarray(-MAX_OUTPUT_BYTES);
  });
  return () => kept.toString();
}
