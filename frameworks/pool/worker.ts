import { MustfailError } from '../../harness/base/error.js';
import type { JobMessage, ToWorker } from '../protocol.js';
import type { FrameworkEntry } from '../types.js';
import { readLine } from './message.js';
import { startProcess } from './process.js';

const KEPT_OUTPUT = 2000;

export interface JobListener {
  onMessage(message: JobMessage): void;
  onDeath(message: string): void;
}

/** A worker process, as the harness speaks to it. */
export interface Worker {
  /** Rejects if the worker ends before it has loaded. */
  ready: Promise<void>;
  isAlive(): boolean;
  send(message: ToWorker): void;
  /** Returns the function that stops listening. */
  listen(job: number, listener: JobListener): () => void;
  kill(reason: string): void;
  close(): Promise<void>;
}

export function startWorker(framework: FrameworkEntry, loadMs: number): Worker {
  const jobs = new Map<number, JobListener>();
  let output = '';
  let onReady = (): void => {};

  function onPrint(text: string): void {
    output = (output + text).slice(-KEPT_OUTPUT);
  }

  function onLine(text: string): void {
    const line = readLine(text);
    if (line.kind === 'print') onPrint(`${text}\n`);
    else if (line.kind === 'broken') child.kill(`broke the worker protocol: ${line.problem}`);
    else if (line.message.type === 'ready') onReady();
    else jobs.get(line.message.job)?.onMessage(line.message);
  }

  const child = startProcess(framework, { onLine, onPrint });
  const death = child.ended.then((why) => {
    const lastWords = output.trim() === '' ? '' : ` Its last output:\n${output.trim()}`;
    return `The worker for ${framework.name} ${why}.${lastWords}`;
  });
  const loading = setTimeout(() => child.kill(`did not say "ready" within ${loadMs / 1000} s`), loadMs);
  const ready = new Promise<void>((resolve, reject) => {
    onReady = resolve;
    death.then((message) => reject(new MustfailError('environment', message)));
  }).finally(() => clearTimeout(loading));
  const buried = death.then((message) => {
    for (const job of jobs.values()) job.onDeath(message);
  });

  return {
    ready,
    isAlive: child.isAlive,
    send: (message) => child.write(JSON.stringify(message)),
    listen(job, listener) {
      if (child.isAlive()) jobs.set(job, listener);
      else death.then(listener.onDeath);
      return () => jobs.delete(job);
    },
    kill: child.kill,
    close() {
      child.kill('was closed');
      return buried;
    },
  };
}
