import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { createWorkerPool } from '../../frameworks/pool.js';
import { readAttempts } from '../../ledger/folder.js';
import { planDigest, runId } from '../../ledger/plan.js';
import type { PlannedCell, RunId, Trace, TraceEnd, TraceEvent } from '../../ledger/types.js';
import { FORMAT } from '../../ledger/types.js';
import { readReply } from '../../recorder/read.js';
import { startRecorder } from '../../recorder/recorder.js';
import { finalRefusals, isRefused, lastingRefusal } from '../../recorder/refusal.js';
import type { Channel, ChannelOptions, Exchange, Recorder, RecorderOptions } from '../../recorder/types.js';
import { MustfailError, messageOf } from '../base/error.js';
import { packageRoot, version } from '../base/package.js';
import { untilAborted } from '../base/until-aborted.js';
import { withoutFolders } from '../base/without-folders.js';
import { requestsAsSentIn } from '../migrations/grid.js';
import type { PreparedGrid } from './1-plan.js';
import { unreadCalls } from './endpoint-faults.js';
import { DEFAULTS, type GridOptions } from './options.js';
import type { RunnableCell, Stage, StepsResult } from './runnable.js';

/** Whatever makes the attempts: this machine, or the workers of a queue. */
export interface Executor {
  attempt(run: RunId, attempt: number, signal: AbortSignal, basis: Trace[]): Promise<Attempt>;
  /** A hint that runs on this framework come next. */
  expect?(framework: string): void;
  /** A hint that there are no more runs on this framework. */
  release?(framework: string): void;
  close(): Promise<void>;
}

type LocalOptions = Pick<GridOptions, 'replay' | 'timeoutMs'> &
  Pick<RecorderOptions, 'endpoint' | 'throttle'> &
  Partial<Pick<Stage, 'pool'>>;

/** The worker of the `first` run loads its framework while the recorder starts. */
export async function createLocalExecutor(grid: PreparedGrid, options: LocalOptions, first?: RunId): Promise<Executor> {
  const { plan } = grid;
  const { endpoint, throttle, replay, timeoutMs = DEFAULTS.timeoutMs } = options;
  const cells = new Map(grid.cells.map((cell) => [cell.planned.name, cell]));
  const frameworks = new Map(grid.frameworks.map((framework) => [framework.name, framework]));
  const { pool = createWorkerPool() } = options;
  const expect = (name: string): void => {
    const framework = frameworks.get(name);
    // A worker that cannot start is reported by the first run that needs it.
    if (framework) pool.warm(framework).catch(() => {});
  };
  if (first?.framework) expect(first.framework);
  // A stall has to be noticed while the run still has time for another try.
  const recorder = await startRecorder({ endpoint, throttle, stallMs: timeoutMs / 2 }).catch(async (error) => {
    await pool.close();
    throw error;
  });
  const shared: Shared = { plan, planDigest: planDigest(plan), recorder, pool, timeoutMs };

  return {
    attempt(run, attempt, signal, basis) {
      const cell = cells.get(run.cell) as RunnableCell;
      const order = { run, attempt, cell, framework: frameworks.get(run.framework ?? ''), basis, signal };
      if (replay === undefined) {
        return makeAttempt(shared, { ...order, upstream: plan.model.scripted ? { script: cell.script } : {} });
      }
      const recorded = readAttempts(replay, run)[attempt - 1];
      if (recorded) return replayAttempt(shared, { ...order, recorded }, recorded);
      throw new MustfailError('replay', `${replay} has no attempt ${attempt} of run ${runId(run)}.`);
    },
    expect,
    release(name) {
      const framework = frameworks.get(name);
      if (framework) void pool.close(framework);
    },
    async close() {
      await Promise.all([pool.close(), recorder.close()]);
    },
  };
}

/** How long a tool that is running when its run ends may take to finish. */
const GRACE_MS = 1000;

/** What all attempts of a grid share. */
interface Shared extends Pick<Stage, 'plan' | 'pool' | 'timeoutMs'> {
  planDigest: string;
  recorder: Recorder;
}

interface AttemptOrder extends Pick<Stage, 'run' | 'framework' | 'basis' | 'recorded'> {
  attempt: number;
  cell: RunnableCell;
  /** Who answers the model calls, if not the endpoint. */
  upstream: ChannelOptions;
  signal: AbortSignal;
}

export interface Attempt {
  trace: Trace;
  /** Why no further run can succeed either. */
  fatal?: Error;
}

let lastStart = 0;

/** Makes one attempt at one run. Whatever goes wrong once the run has started ends up in the trace. */
async function makeAttempt({ recorder, planDigest, ...shared }: Shared, order: AttemptOrder): Promise<Attempt> {
  const { run, attempt, cell, framework, basis, recorded, signal } = order;
  const started = Date.now();
  // No two attempts share a start, so that `verify` can tell a copy from two runs that kept step.
  lastStart = Math.max(started, lastStart + 1);
  const startedAt = new Date(lastStart).toISOString();
  const events: TraceEvent[] = [];
  let channel: Channel | undefined;
  let over = false;
  // A task may outlive its time-out. Its gate must not then call the verifier, or send bytes that no trace shows.
  const checkLive = (): void => {
    if (over) throw new Error('The run is over.');
  };
  const stage: Stage = {
    ...shared,
    run,
    cell: shared.plan.cells.find(({ name }) => name === run.cell) as PlannedCell,
    framework,
    basis,
    recorded,
    checkLive,
    record(event) {
      checkLive();
      events.push(event);
    },
    openChannel(adapt) {
      const upstream = adapt?.(order.upstream) ?? order.upstream;
      const onExchange = (exchange: Exchange): void => {
        events.push({ type: 'exchange', ...exchange });
        upstream.onExchange?.(exchange);
      };
      channel = recorder.open({ params: shared.plan.model.params, ...upstream, onExchange });
      return channel;
    },
    async withinTime(steps) {
      // The time that a framework takes to load is not the run's.
      if (framework) await untilAborted(shared.pool.warm(framework), signal);
      return withinTime(steps, shared.timeoutMs, signal);
    },
  };

  try {
    const { result, ...drawn } = await cell.perform(stage).finally(() => channel?.close());
    over = true;
    const cutShort = signal.aborted && result.ending === 'timeout';
    const unread = ['answered', 'error'].includes(result.ending) ? unreadCalls(run, events) : undefined;
    const stopped = cutShort ? 'The grid was stopped.' : unread?.message;
    const end = stopped ? stoppedBy(stopped) : endOf(result, channel?.exchanges ?? []);
    const trace: Trace = {
      start: {
        type: 'start',
        // The format decides how a run is counted, so a replay keeps that of its recording.
        format: order.recorded?.start.format ?? FORMAT,
        mustfail: version,
        plan: planDigest,
        ...run,
        attempt,
        startedAt,
        ...drawn,
      },
      events: [...events],
      end: { type: 'end', ...end, durationMs: Date.now() - started },
    };
    return { trace, fatal: channel?.fatal ?? unread };
  } catch (cause) {
    if (cause instanceof MustfailError && (cause.code === 'environment' || stage.cell.pipeline)) throw cause;
    throw new MustfailError('input', `Cell "${run.cell}" cannot start on seed ${run.seed}: ${messageOf(cause)}`, {
      cause,
    });
  }
}

async function withinTime(
  steps: (signal: AbortSignal) => Promise<StepsResult>,
  timeoutMs: number,
  stop: AbortSignal,
): Promise<StepsResult> {
  const over = new AbortController();
  const end = (): void => over.abort();
  const timer = setTimeout(end, stop.aborted ? 0 : timeoutMs);
  stop.addEventListener('abort', end);
  try {
    const finished = steps(over.signal);
    const timedOut = once(over.signal, 'abort').then(async (): Promise<StepsResult> => {
      await Promise.race([finished.catch(() => {}), sleep(GRACE_MS)]);
      return { ending: 'timeout' };
    });
    return await Promise.race([finished, timedOut]);
  } finally {
    clearTimeout(timer);
    stop.removeEventListener('abort', end);
  }
}

/** Makes an attempt again, with its recorded exchanges in place of the model. */
async function replayAttempt(shared: Shared, order: Omit<AttemptOrder, 'upstream'>, recorded: Trace): Promise<Attempt> {
  const replay = recorded.events.flatMap(({ type, ...exchange }) =>
    type === 'exchange' ? [exchange as Exchange] : [],
  );
  const upstream = { replay, asEarlier: requestsAsSentIn(recorded) };
  if (!endedFromOutside(recorded) && !lastingRefusal(replay)) return makeAttempt(shared, { ...order, upstream });

  // A time-out or a killed worker is not in the exchanges, so the attempt is stopped where they run out.
  const spent = new AbortController();
  const stop = (): void => spent.abort();
  let left = replay.length;
  if (left === 0) stop();
  order.signal.addEventListener('abort', stop);
  const onExchange = (): void => {
    left -= 1;
    if (left === 0 && replay.at(-1)?.failure?.kind === 'abandoned') stop();
  };
  const { trace, fatal } = await makeAttempt(shared, {
    ...order,
    signal: spent.signal,
    upstream: { ...upstream, onExchange },
  });
  order.signal.removeEventListener('abort', stop);
  if (left > 0) return { trace, fatal };
  return { trace: { ...trace, end: { ...recorded.end, durationMs: trace.end.durationMs } } };
}

function endedFromOutside({ end }: Trace): boolean {
  return end.ending === 'timeout' || end.infrastructure === true;
}

type HowEnded = Omit<TraceEnd, 'type' | 'durationMs'>;

function stoppedBy(reason: string): HowEnded {
  return { ending: 'error', answer: null, error: reason, infrastructure: true };
}

/** A framework may take a reply that was cut off for an answer, so the wire has the last word on how a run ended. */
function endOf(result: StepsResult, exchanges: readonly Exchange[]): HowEnded {
  if (result.ending === 'worker_died') return stoppedBy(portable(result.message));
  const lasting = lastingRefusal(exchanges);
  if (lasting) return stoppedBy(refusalLine(lasting));
  const failure = endpointFailure(exchanges);
  if (result.ending === 'timeout') return { ending: 'timeout', answer: null, ...(failure && { infrastructure: true }) };
  if (failure) return stoppedBy(failure);
  if (result.ending === 'error') {
    // A framework's own message may leave out what the endpoint said.
    const refused = finalRefusals(exchanges).find(({ label }) => label === undefined);
    return { ending: 'error', answer: null, error: refused ? refusalLine(refused) : portable(result.message) };
  }
  return { ending: result.ending, answer: result.ending === 'answered' ? result.answer : null };
}

function portable(message: string): string {
  return withoutFolders(message, [process.cwd(), packageRoot]);
}

function refusalLine(exchange: Exchange): string {
  return `Model call ${exchange.call} was refused: ${readReply(exchange).error}`;
}

function endpointFailure(exchanges: readonly Exchange[]): string | undefined {
  const lastAttempts = new Map(exchanges.map((exchange) => [exchange.call, exchange]));
  for (const exchange of lastAttempts.values()) {
    if (isRefused(exchange)) continue;
    const { stop, error } = readReply(exchange);
    if (stop === 'failed' || stop === 'cut_off') {
      return `Model call ${exchange.call} ${stop === 'failed' ? 'failed' : 'was cut off'}${error ? `: ${error}` : '.'}`;
    }
  }
  return undefined;
}
