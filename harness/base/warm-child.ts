import { type ChildExit, type ChildOptions, startChild } from './child.js';
import { type ErrorCode, MustfailError } from './error.js';
import type { JsonObject } from './json.js';

export interface WarmChildOptions extends Pick<ChildOptions, 'command' | 'cwd' | 'env' | 'sandbox'> {
  channel: 'stdio' | 'ipc';
  /** How long it may take to send `{ type: 'ready' }`. */
  loadMs: number;
  /** The code of the error that says it did not load. */
  code: ErrorCode;
  /** The sentence that tells a user why the process has gone. */
  explain(exit: ChildExit): string;
  /** Sees each message first. A reason that it returns ends the process, and becomes `killed` in its exit. */
  problemOf?(message: JsonObject): string | undefined;
}

/** A process that loads once and then serves numbered jobs. It keeps this one running only while it has work. */
export interface Host {
  /** Resolves to its `ready` message, or rejects if it ends first. */
  ready: Promise<JsonObject>;
  isAlive(): boolean;
  /** Sends `message` with a new `job` number. The listener gets each reply with that number until the job is closed. */
  open(message: object, listener: JobListener): Job;
  /** Resolves when the process has gone and its open jobs have been told. */
  end(reason: string): Promise<void>;
}

export interface JobListener {
  onMessage(message: JsonObject): void;
  onLost(explanation: string, exit: ChildExit): void;
}

export interface Job {
  send(message: object): void;
  close(): void;
}

export interface WarmChild {
  /** The live process, which is started on first use and again whenever it has died. */
  host(): Host;
  /**
   * A job with one reply. Aborting ends the process, as nothing else stops a loop, and the other calls that it held
   * are made again, as are those that another call's crash took with it. It rejects if the process does not load.
   */
  call(message: object, signal: AbortSignal): Promise<Called>;
  close(): Promise<void>;
}

type Called = { reply: JsonObject } | { lost: string };
type Loss = { lost: string; killed?: string };

/** A process that is replaced when it dies, and the calls that are in it. */
interface Lane extends Pick<WarmChild, 'host' | 'close'> {
  calls: Set<{ hadCompany: boolean }>;
}

const CALL_TIMED_OUT = 'The call timed out.';
const CLOSED = 'was closed';

export function keepWarm(options: WarmChildOptions): WarmChild {
  const lanes = new Set<Lane>();
  const main = openLane();

  function openLane(): Lane {
    let current: Host | undefined;
    const lane: Lane = {
      host() {
        if (!current?.isAlive()) current = startHost(options);
        lanes.add(lane);
        return current;
      },
      async close() {
        lanes.delete(lane);
        await current?.end(CLOSED);
      },
      calls: new Set(),
    };
    return lane;
  }

  /** The calls that a crash took with it are dealt to two new processes, until the one that causes it is alone. */
  const halves = new WeakMap<Host, Lane[]>();
  function laneAfter(crashed: Host): Lane {
    const pair = halves.get(crashed)?.toReversed() ?? [openLane(), openLane()];
    halves.set(crashed, pair);
    return pair[0] as Lane;
  }

  async function callIn(lane: Lane, message: object, signal: AbortSignal): Promise<Called> {
    const own = { hadCompany: lane.calls.size > 0 };
    for (const other of lane.calls) other.hadCompany = true;
    lane.calls.add(own);
    const host = lane.host();
    const answer = await ask(host, message, signal).finally(() => {
      lane.calls.delete(own);
      if (lane !== main && lane.calls.size === 0) void lane.close();
    });
    if ('reply' in answer) return answer;
    if (signal.aborted) return { lost: CALL_TIMED_OUT };
    if (answer.killed === CALL_TIMED_OUT) return callIn(lane, message, signal);
    return own.hadCompany && answer.killed !== CLOSED
      ? callIn(laneAfter(host), message, signal)
      : { lost: answer.lost };
  }

  return {
    host: main.host,
    call: (message, signal) => callIn(main, message, signal),
    close: async () => void (await Promise.all([...lanes].map(({ close }) => close()))),
  };
}

async function ask(host: Host, message: object, signal: AbortSignal): Promise<{ reply: JsonObject } | Loss> {
  await host.ready;
  if (signal.aborted) return { lost: CALL_TIMED_OUT };
  const end = (): unknown => host.end(CALL_TIMED_OUT);
  signal.addEventListener('abort', end);
  return new Promise<{ reply: JsonObject } | Loss>((resolve) => {
    const job = host.open(message, {
      onMessage(reply) {
        job.close();
        resolve({ reply });
      },
      onLost: (lost, { killed }) => resolve({ lost, killed }),
    });
  }).finally(() => signal.removeEventListener('abort', end));
}

function startHost({ loadMs, code, explain, problemOf, ...options }: WarmChildOptions): Host {
  const jobs = new Map<unknown, JobListener>();
  let lastJob = 0;
  let onReady: (message: JsonObject) => void;

  const child = startChild({
    ...options,
    onMessage(message) {
      const problem = problemOf?.(message);
      if (problem !== undefined) child.kill(problem);
      else if (message.type === 'ready') onReady(message);
      else jobs.get(message.job)?.onMessage(message);
    },
  });
  const loading = setTimeout(child.kill, loadMs, `did not say "ready" within ${loadMs / 1000} s`);
  const ready = new Promise<JsonObject>((resolve, reject) => {
    onReady = resolve;
    child.exited.then((exit) => reject(new MustfailError(code, explain(exit))));
  }).finally(() => {
    clearTimeout(loading);
    child.setAwaited(jobs.size > 0);
  });
  const gone = child.exited.then((exit) => {
    for (const job of jobs.values()) job.onLost(explain(exit), exit);
  });

  return {
    ready,
    isAlive: child.isAlive,
    open(message, listener) {
      const job = ++lastJob;
      if (!child.isAlive()) child.exited.then((exit) => listener.onLost(explain(exit), exit));
      else {
        child.send({ ...message, job });
        if (jobs.set(job, listener).size === 1) child.setAwaited(true);
      }
      return {
        send: (next) => child.send({ ...next, job }),
        close: () => void (jobs.delete(job) && jobs.size === 0 && child.setAwaited(false)),
      };
    },
    end(reason) {
      child.kill(reason);
      return gone;
    },
  };
}
