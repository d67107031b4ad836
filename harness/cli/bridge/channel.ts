// The engine's end of the pipes to the Python package, whose end is python/mustfail/_engine.py. A line is one message.
//
//   Python:  { id, method, params }   { abort: id }   { job, ...reply }                     { stopped: job }
//   engine:  { id, result or error }                  { job, option, request, ...asked }    { stop: job }
import { AsyncLocalStorage } from 'node:async_hooks';
import { MustfailError, messageOf } from '../../base/error.js';
import { jsonText, parseExact } from '../../base/exact-json.js';
import { type JsonObject, onLines } from '../../base/json.js';
import { print } from '../output.js';

/** Python ends an engine that falls silent. */
const HEARTBEAT_MS = 250;

export type Method = (params: never, signal: AbortSignal) => unknown;

/** Calls that the engine has asked Python to make. */
export interface ClientJob {
  close(): void;
  /** Resolves when the thread that made the request is free for further calls. */
  stop(): Promise<void>;
}

interface Request {
  id: number;
  controller: AbortController;
  stopping?: Promise<void>;
}

type Incoming =
  | { id: number; method: string; params: Record<string, string> }
  | { abort: number }
  | { stopped: number }
  | ({ job: number } & JsonObject);

/** A job names its request, so that Python can run it on that request's thread and with its context variables. */
const current = new AsyncLocalStorage<Request>();
/** An audit has an engine to itself, and is spared what following a request costs each promise on Node 20. */
let auditing: Request | undefined;
const requests = new Map<number, Request>();
const jobs = new Map<number, (reply: JsonObject) => void>();
const stopping = new Map<number, () => void>();
let lastJob = 0;

/** Answers requests until Python has gone. `status` is added to each answer and each heartbeat. */
export function serve(methods: Record<string, Method>, status: () => object): void {
  async function answer(id: number, method: string, texts: Record<string, string>): Promise<void> {
    const request = { id, controller: new AbortController() };
    requests.set(id, request);
    try {
      // Each parameter is JSON text, so that a long integer arrives as it was written.
      const params = Object.fromEntries(Object.entries(texts).map(([name, text]) => [name, parseExact(text)]));
      const work = (): unknown => (methods[method] as Method)(params as never, request.controller.signal);
      auditing = method === 'audit' ? request : undefined;
      const result = await (auditing ? work() : current.run(request, work));
      send({ id, result, ...status() });
    } catch (error) {
      const code = error instanceof MustfailError ? error.code : 'environment';
      send({ id, error: { code, message: messageOf(error) }, ...status() });
    } finally {
      requests.delete(id);
    }
  }

  onLines(process.stdin, (line) => {
    const message: Incoming = JSON.parse(line);
    if ('job' in message) jobs.get(message.job)?.(message);
    else if ('abort' in message) requests.get(message.abort)?.controller.abort();
    else if ('stopped' in message) stopping.get(message.stopped)?.();
    else void answer(message.id, message.method, message.params);
  });
  process.stdin.on('close', () => process.exit());
  process.stdout.on('error', () => process.exit());
  // A server that forks in C leaves the pipes open in its workers.
  const parent = process.ppid;
  setInterval(() => (process.ppid === parent ? send(status()) : process.exit()), HEARTBEAT_MS);
}

/** Asks the callable that Python was given as `option`. */
export function openJob(option: string, asked: object, onReply: (reply: JsonObject) => void): ClientJob {
  const [job, request] = [++lastJob, auditing ?? current.getStore()];
  jobs.set(job, onReply);
  send({ ...asked, job, option, request: request?.id });
  return {
    close: () => void jobs.delete(job),
    stop() {
      jobs.delete(job);
      send({ stop: job });
      const stopped = new Promise<void>((resolve) => stopping.set(job, resolve)).then(() => void stopping.delete(job));
      if (request) request.stopping = stopped;
      return stopped;
    },
  };
}

/** The next call's time must not run while Python is still busy with one that timed out. */
export async function untilFree(): Promise<void> {
  await (auditing ?? current.getStore())?.stopping;
}

function send(message: object): void {
  print(jsonText(message));
}
