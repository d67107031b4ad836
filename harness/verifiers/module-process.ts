import { fork } from 'node:child_process';
import { MustfailError, messageOf } from '../base/error.js';
import { builtFile } from '../base/package.js';
import type { FromHost, ToHost } from './module-protocol.js';
import { stopOnExit } from './stop-on-exit.js';
import type { ProcessOptions, VerdictMode, VerifierResult } from './types.js';

const LOAD_LIMIT_MS = 60_000;

export interface ModuleSource extends ProcessOptions {
  file: string;
  name: string;
  verdict: VerdictMode;
}

export interface ModuleProcess {
  /** Rejects with an `input` error if the module cannot be loaded. */
  loaded: Promise<void>;
  readonly ended: boolean;
  /** Resolves to the result, or to the reason why the process ended before it gave one. */
  call(call: Omit<ToHost, 'type' | 'id'>): Promise<VerifierResult | { lost: string }>;
  /** Resolves once the process has gone. */
  end(reason: string): Promise<void>;
}

/** One process that hosts the module. It keeps this one alive only while somebody waits for it. */
export function startModuleProcess({ file, name, verdict, cwd, env }: ModuleSource): ModuleProcess {
  const child = fork(builtFile('harness/verifiers/module-host.js'), [file, name, verdict], {
    cwd,
    env: { ...process.env, ...env },
    execArgv: [],
    serialization: 'advanced',
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
  });
  const release = stopOnExit(() => child.kill('SIGKILL'));
  const gone = new Promise<void>((resolve) => child.on('close', resolve).on('error', () => resolve())).then(release);
  const waiting = new Map<number, (outcome: VerifierResult | { lost: string }) => void>();
  let lost: string | undefined;
  let count = 0;
  let settleLoad: (problem?: string) => void;

  const limit = setTimeout(() => end(`${file} did not load within ${LOAD_LIMIT_MS / 1000} s.`), LOAD_LIMIT_MS);
  const loaded = new Promise<void>((resolve, reject) => {
    settleLoad = (problem) => {
      clearTimeout(limit);
      if (problem === undefined) resolve();
      else reject(new MustfailError('input', problem));
    };
  });

  function end(reason: string): Promise<void> {
    lost ??= reason;
    settleLoad(lost);
    for (const settle of waiting.values()) settle({ lost });
    waiting.clear();
    child.ref();
    child.kill('SIGKILL');
    return gone;
  }

  child.channel?.unref();
  child.on('error', (error) => end(`The process for ${file} failed: ${messageOf(error)}.`));
  child.on('close', (code, signal) => end(`${file} ended its process with ${signal ?? `exit code ${code}`}.`));
  child.on('message', (message: FromHost | null) => {
    if (message?.type === 'broken') end(message.reason);
    if (message?.type === 'loaded') settleLoad();
    else if (message?.type === 'result') {
      waiting.get(message.id)?.(message.result);
      waiting.delete(message.id);
    } else return;
    if (waiting.size === 0 && lost === undefined) child.unref();
  });

  return {
    loaded,
    get ended() {
      return lost !== undefined;
    },
    call: (call) =>
      new Promise((resolve) => {
        if (lost !== undefined) return resolve({ lost });
        const id = ++count;
        child.send({ type: 'call', id, ...call } satisfies ToHost);
        waiting.set(id, resolve);
        child.ref();
      }),
    end,
  };
}
