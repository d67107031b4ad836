// The one place that starts a supervised process, on Windows too.

import { type ChildProcess, spawnSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { createServer, type Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Readable, Writable } from 'node:stream';
import spawn from 'cross-spawn';
import { codeOf } from './error.js';
import { jsonText, tryParseExact } from './exact-json.js';
import { isObject, type JsonObject, onLines, tryParse } from './json.js';
import { LONGEST_TIMER_MS } from './usage.js';

const WINDOWS = process.platform === 'win32';
const KEPT_OUTPUT_BYTES = 1024 * 1024;
const MAX_LINE_LENGTH = 64 * 1024 * 1024;
const DRAIN_MS = 1000;

/** Node's `spawn`, but it can also start a `.cmd` on Windows. Call it directly only for a program on the terminal. */
export const spawnProgram: typeof spawn = spawn;

export interface ChildOptions {
  /** A line for the shell, or a program and its arguments. */
  command: string | readonly string[];
  cwd?: string;
  /** All of its variables. By default it has ours, unless it runs in a sandbox. */
  env?: NodeJS.ProcessEnv;
  /** Its standard input, unless that is the channel. */
  input?: string;
  /**
   * - `stdio`: a JSON object a line, on standard input and output. Any other line counts as printed to standard error.
   * - `ipc`: the channel that Node gives `process.send`.
   * - `socket`: a JSON object a line, on the socket that `MUSTFAIL_CHANNEL` names. Any process of the tree may connect.
   *   These messages carry a program's own values, so their long integers are kept.
   */
  channel?: 'stdio' | 'ipc' | 'socket';
  /** `reply` answers the process that sent the message. */
  onMessage?(message: JsonObject, reply: (message: object) => void): void;
  /** Gives it an `ipc` channel beside a `socket` one, over which it can hand out servers and sockets. */
  onHandle?(message: JsonObject, handle: unknown): void;
  timeoutMs?: number;
  signal?: AbortSignal;
  /** From `openSandbox`. The `ipc` channel does not reach into every kind. */
  sandbox?: { enclose(program: Program): Enclosed };
}

export interface Program extends Pick<ChildOptions, 'command' | 'cwd' | 'env'> {
  /** The socket of its channel, which it must be able to reach. */
  socket?: string;
}

/** What is started in place of a program, so that it runs in a sandbox. */
export interface Enclosed extends Program {
  /** Called once it has started. What it returns is called when it has ended, and is waited for. */
  attend?(pid: number, kill: (reason: string) => void): () => unknown;
}

export interface ChildExit {
  code: number | null;
  signal: NodeJS.Signals | null;
  /** Set if it did not end by itself: `TIMED_OUT`, `ABORTED`, the reason given to `kill`, or why it could not start. */
  killed?: string;
  /** The last MiB of each. */
  stdout: string;
  stderr: string;
}

export const TIMED_OUT = 'timed out';
const ABORTED = 'was stopped';

export interface Child {
  /** Sends a message on a `stdio` or `ipc` channel. */
  send(message: object): void;
  /** Ends its tree. `reason` completes "The process ...", and only the first counts. */
  kill(reason: string): void;
  isAlive(): boolean;
  /** Says whether it keeps this process from ending, as it does at first. */
  setAwaited(awaited: boolean): void;
  /** Resolves when it has ended and all its messages have been given out. It never rejects. */
  exited: Promise<ChildExit>;
}

/**
 * Starts a process in a group of its own, which the terminal's Ctrl-C does not reach. The whole group is ended when the
 * process exits, is killed or runs out of time, and when this process ends in any way.
 */
export function startChild(options: ChildOptions): Child {
  const { channel, timeoutMs, signal, onMessage, onHandle, sandbox } = options;
  const [stdout, stderr] = [createTail(), createTail()];
  const socket = channel === 'socket' ? listenOnSocket(converse) : undefined;
  const given = { ...(options.env ?? (sandbox ? {} : process.env)), ...(socket && { MUSTFAIL_CHANNEL: socket.path }) };
  const asked: Program = { command: options.command, cwd: options.cwd, env: given, socket: socket?.path };
  const { command, cwd, env, attend }: Enclosed = sandbox?.enclose(asked) ?? asked;
  const [program = '', ...args] = typeof command === 'string' ? [command] : command;
  const child = spawn(program, args, {
    cwd,
    env,
    shell: typeof command === 'string',
    // On Windows this would open a console, and take the child out of the job that ends with us.
    detached: !WINDOWS,
    windowsHide: true,
    serialization: 'advanced',
    stdio: channel === 'ipc' || onHandle ? ['pipe', 'pipe', 'pipe', 'ipc'] : 'pipe',
  });
  const pipes = [child.stdin, child.stdout, child.stderr] as [Socket, Socket, Socket];
  const endTree = superviseTree(child);
  let alive = true;
  let killed: string | undefined;
  const leave = child.pid === undefined ? undefined : attend?.(child.pid, kill);

  function kill(reason?: string): void {
    if (!alive) return;
    [alive, killed] = [false, reason];
    setAwaited(true);
    endTree();
  }

  function setAwaited(awaited: boolean): void {
    // A pipe that has closed would keep each of these calls waiting for a connection.
    const open = pipes.filter((pipe) => !pipe.destroyed);
    for (const handle of [child, child.channel, ...open]) handle?.[awaited || !alive ? 'ref' : 'unref']();
  }

  function converse(from: Readable, to: Writable): (message: object) => void {
    const reply = lineWriter(to);
    const onLine = (line: string): void => {
      const message = channel === 'socket' ? tryParseExact(line) : tryParse(line);
      if (isObject(message)) onMessage?.(message, reply);
      else stderr.add(Buffer.from(`${line}\n`));
    };
    onLines(from, onLine, (length) => length > MAX_LINE_LENGTH && kill('wrote a line of more than 64 MiB'));
    return reply;
  }

  // A write fails only if the process has ended or does not read its input, and its exit says more about either.
  pipes[0].on('error', () => {});
  const send =
    channel === 'stdio' ? converse(pipes[1], pipes[0]) : (message: object) => void child.send(message, () => {});
  if (channel !== 'stdio') {
    pipes[0].end(options.input ?? '');
    pipes[1].on('data', stdout.add);
  }
  pipes[2].on('data', stderr.add);
  child.on('message', (message, handle) => {
    if (isObject(message)) onHandle ? onHandle(message, handle) : onMessage?.(message, send);
  });
  child.on('error', (error) => kill(`could not start ${program} (${codeOf(error) ?? error.message})`));

  const abort = (): void => kill(ABORTED);
  signal?.addEventListener('abort', abort);
  if (signal?.aborted) abort();
  let timer = timeoutMs === undefined ? undefined : setTimeout(kill, Math.min(timeoutMs, LONGEST_TIMER_MS), TIMED_OUT);
  child.on('exit', () => {
    kill();
    clearTimeout(timer);
    // A process that left the group could hold the pipes open for ever.
    const destroy = (): unknown => [...pipes, ...(socket?.connections ?? [])].map((pipe) => pipe.destroy());
    timer = setTimeout(() => setImmediate(destroy), DRAIN_MS);
  });

  const exited = new Promise<ChildExit>((resolve) => {
    child.on('close', async (code, endedBy) => {
      await leave?.();
      await socket?.close();
      clearTimeout(timer);
      signal?.removeEventListener('abort', abort);
      resolve({ code, signal: endedBy, killed, stdout: stdout.text(), stderr: stderr.text() });
    });
  });
  return { send, kill, isAlive: () => alive, setAwaited, exited };
}

/** How a process ended, as the rest of "The process ...". */
export function howItEnded({ killed, signal, code }: ChildExit): string {
  return killed ?? (signal ? `was killed by ${signal}` : `exited with code ${code}`);
}

/** Messages that are sent in one turn of the event loop go out in one write. */
function lineWriter(stream: Writable): (message: object) => void {
  let pending = '';
  const flush = (): void => {
    stream.write(pending);
    pending = '';
  };
  return (message) => {
    const line = `${jsonText(message)}\n`;
    if (pending === '') setImmediate(flush);
    pending += line;
  };
}

function createTail(): { add(chunk: Buffer): void; text(): string } {
  let chunks: Buffer[] = [];
  let size = 0;
  const joined = (): Buffer => Buffer.concat(chunks).subarray(-KEPT_OUTPUT_BYTES);
  return {
    add(chunk) {
      chunks.push(chunk);
      size += chunk.length;
      if (size > 2 * KEPT_OUTPUT_BYTES) [chunks, size] = [[joined()], KEPT_OUTPUT_BYTES];
    },
    text: () => joined().toString(),
  };
}

/** A socket reaches a program behind `npx` or `npm start`, which do not pass extra file descriptors on. */
function listenOnSocket(converse: (from: Readable, to: Writable) => unknown) {
  const path = join(WINDOWS ? '\\\\.\\pipe' : tmpdir(), `mustfail-${randomUUID().slice(0, 18)}`);
  const connections: Socket[] = [];
  const server = createServer((connection) => {
    connections.push(connection.on('error', () => {}));
    converse(connection, connection);
  }).listen(path);
  // The wait lets the server accept a connection that was made just before the exit.
  const close = (): Promise<unknown> => new Promise((resolve) => setTimeout(() => server.close(resolve)));
  return { path, connections, close };
}

const groups = new Set<number>();
let reaper: Socket | undefined;

/** Returns the function that ends a child with all that it started, and sees to it that they do not outlive us. */
function superviseTree({ pid }: ChildProcess): () => void {
  if (pid === undefined) return () => {};
  const release = stopOnExit(endTree);
  tellReaper(groups.add(-pid));

  function endTree(): void {
    release();
    try {
      if (WINDOWS) spawnSync('taskkill', ['/pid', String(pid), '/t', '/f'], { windowsHide: true });
      else process.kill(-Number(pid), 'SIGKILL');
    } catch {
      // The group is already empty.
    }
    groups.delete(-Number(pid));
    tellReaper(groups);
  }
  return endTree;
}

/**
 * No code of ours runs after a SIGKILL, but the system closes our pipes. So one idle shell is sent the list of live
 * groups whenever it changes, and kills those on the last list when its input ends.
 */
function tellReaper(live: ReadonlySet<number>): void {
  if (WINDOWS) return;
  if (!reaper) {
    const script = 'while read -r line; do groups=$line; done; [ -z "$groups" ] || kill -s KILL -- $groups';
    const shell = spawn('/bin/sh', ['-c', script], { cwd: '/', detached: true, stdio: ['pipe', 'ignore', 'ignore'] });
    shell.on('error', () => {}).unref();
    reaper = (shell.stdin as Socket).on('error', () => {}).unref();
  }
  reaper.write(`${[...live].join(' ')}\n`);
}

/**
 * Runs a line for the POSIX shell when the returned function is called, or else when this process ends in any way.
 * `$asked` is empty in the second case.
 */
export function runAtLast(line: string): () => Promise<void> {
  const shell = spawn('/bin/sh', ['-c', `read -r asked; ${line}`], {
    cwd: '/',
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  const ended = new Promise<void>((resolve) => shell.on('close', () => resolve()).on('error', () => resolve()));
  shell.unref();
  (shell.stdin as Socket).on('error', () => {}).unref();
  return () => {
    shell.ref();
    shell.stdin?.end('yes\n');
    return ended;
  };
}

const stops = new Set<() => void>();

function stopAll(): void {
  for (const stop of stops) stop();
}

/** Runs `stop` if this process exits first. Returns the function that takes that back. */
export function stopOnExit(stop: () => void): () => void {
  if (stops.size === 0) process.on('exit', stopAll);
  stops.add(stop);
  return () => {
    stops.delete(stop);
    if (stops.size === 0) process.off('exit', stopAll);
  };
}
