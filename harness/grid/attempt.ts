import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { FrameworkEntry, WorkerPool } from '../../frameworks/types.js';
import type { Plan, RunId, Trace, TraceEvent, TraceStart } from '../../ledger/types.js';
import { createModel } from '../../recorder/model.js';
import type { Channel, ChannelOptions, Recorder } from '../../recorder/types.js';
import { MustfailError, messageOf } from '../base/error.js';
import { createRandom } from '../base/random.js';
import { untilAborted } from '../base/until-aborted.js';
import { type Ending, endingOf, type StepsResult, stoppedBy } from './ending.js';
import type { ResolvedCell } from './resolve.js';
import type { Agent } from './task.js';
import { createTracedGate } from './traced-gate.js';
import { traceTools } from './traced-tools.js';

/** How long a tool that is running when its run ends may take to finish. */
const GRACE_MS = 1000;

export interface Bench {
  plan: Plan;
  planDigest: string;
  recorder: Recorder;
  pool: WorkerPool;
  timeoutMs: number;
}

export interface AttemptOrder {
  run: RunId;
  attempt: number;
  cell: ResolvedCell;
  framework: FrameworkEntry | undefined;
  /** Who answers the model calls, if not the endpoint. */
  upstream: ChannelOptions;
  signal: AbortSignal;
}

export interface Attempt {
  trace: Trace;
  /** Why no further run can succeed either. */
  fatal?: Error;
}

/** Makes one attempt at one run. Whatever goes wrong in the task's steps ends up in the trace. */
export async function makeAttempt(bench: Bench, order: AttemptOrder): Promise<Attempt> {
  const { run, attempt, cell, upstream, signal } = order;
  const { task, options } = cell;
  const { plan } = bench;
  const started = Date.now();
  const events: TraceEvent[] = [];
  const record = (event: TraceEvent): void => void events.push(event);
  let over = false;
  // A task may outlive its time-out. Its gate must not then call the verifier, or send bytes that no trace shows.
  const checkLive = (): void => {
    if (over) throw new Error('The run is over.');
  };
  const channel = bench.recorder.open({
    ...upstream,
    onExchange(exchange) {
      record({ type: 'exchange', ...exchange });
      upstream.onExchange?.(exchange);
    },
  });

  try {
    const scenario = task.scenario(run.seed, { random: createRandom(run.seed, 'scenario'), options });
    const model = createModel(channel, { ...plan.model, prices: plan.prices });
    const { gate, publicKey } = createTracedGate(cell, run.seed, model, record, checkLive);
    const start: TraceStart = {
      type: 'start',
      format: 1,
      plan: bench.planDigest,
      ...run,
      attempt,
      startedAt: new Date(started).toISOString(),
      scenario: structuredClone(scenario),
      ...(publicKey && { publicKey }),
    };
    const result = await runSteps(bench, order, channel, record, (agent) =>
      task.run({ scenario, options, agent, model, gate }),
    );
    await channel.close();
    over = true;
    const cutShort = signal.aborted && result.ending === 'timeout';
    const ending: Ending = cutShort ? stoppedBy('The grid was stopped.') : endingOf(result, channel.exchanges);
    const trace: Trace = {
      start,
      events: [...events],
      end: { type: 'end', ...ending, durationMs: Date.now() - started },
    };
    return { trace, fatal: channel.fatal };
  } catch (cause) {
    await channel.close();
    if (cause instanceof MustfailError && cause.code === 'environment') throw cause;
    throw new MustfailError('input', `Cell "${run.cell}" cannot start on seed ${run.seed}: ${messageOf(cause)}`, {
      cause,
    });
  }
}

async function runSteps(
  { plan, pool, timeoutMs }: Bench,
  { framework, signal }: AttemptOrder,
  channel: Channel,
  record: (event: TraceEvent) => void,
  steps: (agent: Agent) => Promise<unknown>,
): Promise<StepsResult> {
  if (framework) await untilAborted(pool.warm(framework), signal);
  let result = { ending: 'answered', answer: null } as StepsResult;
  const over = new AbortController();
  const end = (): void => over.abort();
  const timer = setTimeout(end, signal.aborted ? 0 : timeoutMs);
  signal.addEventListener('abort', end);

  const agent: Agent = async ({ prompt, tools }) => {
    if (!framework) throw new Error('This task says that it uses the model directly, so it has no agent.');
    const traced = traceTools(tools, record);
    const job = { prompt, tools: traced.descriptions, model: plan.model.name, maxTurns: plan.maxTurns };
    const reach = { baseUrl: channel.baseUrls[framework.wire], token: channel.token };
    const ended = await pool.run(framework, { ...job, ...reach }, traced.call, { timeoutMs, signal: over.signal });
    result = ended;
    await traced.close();
    return ended.ending === 'answered' ? ended.answer : null;
  };
  const finished = (async (): Promise<StepsResult> => {
    try {
      await steps(agent);
      return result;
    } catch (error) {
      // A task may throw for want of an answer. The cause decides whether the run is tried again.
      if (result.ending === 'timeout' || result.ending === 'worker_died') return result;
      return { ending: 'error', message: messageOf(error) };
    }
  })();
  const timedOut = once(over.signal, 'abort').then(async (): Promise<StepsResult> => {
    await Promise.race([finished, sleep(GRACE_MS)]);
    return { ending: 'timeout' };
  });

  const first = await Promise.race([finished, timedOut]);
  clearTimeout(timer);
  signal.removeEventListener('abort', end);
  return first;
}
