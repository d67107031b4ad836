import { dirname } from 'node:path';
import { howItEnded } from '../harness/base/child.js';
import { messageOf } from '../harness/base/error.js';
import { isObject } from '../harness/base/json.js';
import { unknownName } from '../harness/base/nearest.js';
import { untilAborted } from '../harness/base/until-aborted.js';
import { LONGEST_TIMER_MS } from '../harness/base/usage.js';
import { type Host, keepWarm, type WarmChild } from '../harness/base/warm-child.js';
import { type JobEnding, type JobMessage, protocolProblem, type ToolReply } from './protocol.js';
import type { AgentJob, AgentResult, CallTool, FrameworkEntry, WorkerPool } from './types.js';

const SHOWN_OUTPUT = 2000;

export interface PoolOptions {
  /** How long a worker may take to load its framework. */
  loadMs?: number;
  /** How long a worker may take to answer a cancellation before it is killed. */
  graceMs?: number;
}

type ToolCall = Extract<JobMessage, { type: 'tool_call' }>;

/** One warm worker a framework, started on first use and again whenever it has died. */
export function createWorkerPool({ loadMs = 180_000, graceMs = 5000 }: PoolOptions = {}): WorkerPool {
  const workers = new Map<string, WarmChild>();

  function workerOf(framework: FrameworkEntry): Host {
    const worker = workers.get(framework.name) ?? warmWorker(framework, loadMs);
    workers.set(framework.name, worker);
    return worker.host();
  }

  return {
    warm: async (framework) => void (await workerOf(framework).ready),
    async run(framework, job, callTool, { timeoutMs, signal }) {
      if (signal?.aborted) return { ending: 'timeout' };
      const worker = workerOf(framework);
      try {
        await untilAborted(worker.ready, signal);
      } catch (error) {
        return { ending: 'worker_died', message: messageOf(error) };
      }
      if (signal?.aborted) return { ending: 'timeout' };
      return runJob(worker, job, callTool, { timeoutMs, graceMs, signal });
    },
    async close(framework) {
      const chosen = [...workers].filter(([name]) => !framework || name === framework.name);
      await Promise.all(chosen.map(([, worker]) => worker.close()));
    },
  };
}

function warmWorker({ name, command, file }: FrameworkEntry, loadMs: number): WarmChild {
  return keepWarm({
    command,
    cwd: dirname(file),
    env: workerEnvironment(),
    channel: 'stdio',
    loadMs,
    code: 'environment',
    problemOf(message) {
      const problem = protocolProblem(message);
      return problem && `broke the worker protocol: ${problem}`;
    },
    explain(exit) {
      const output = exit.stderr.slice(-SHOWN_OUTPUT).trim();
      return `The worker for ${name} ${howItEnded(exit)}.${output && ` Its last output:\n${output}`}`;
    },
  });
}

/** What a program needs to start and find its files. Keys, proxies and tracing settings are not among them. */
const allowed = new Set([
  ...['PATH', 'HOME', 'TMPDIR', 'LANG', 'LC_ALL', 'TZ', 'LD_LIBRARY_PATH', 'DYLD_LIBRARY_PATH'],
  ...['SYSTEMROOT', 'COMSPEC', 'PATHEXT', 'USERPROFILE', 'APPDATA', 'LOCALAPPDATA', 'TEMP', 'TMP'],
]);

export function workerEnvironment(): NodeJS.ProcessEnv {
  return Object.fromEntries(Object.entries(process.env).filter(([name]) => allowed.has(name.toUpperCase())));
}

/** Runs one job in a worker that has loaded. */
function runJob(
  worker: Host,
  job: AgentJob,
  callTool: CallTool,
  { timeoutMs, graceMs, signal }: { timeoutMs: number; graceMs: number; signal: AbortSignal | undefined },
): Promise<AgentResult> {
  return new Promise((resolve) => {
    let state: 'running' | 'cancelled' | 'ended' = 'running';
    let timer = setTimeout(cancel, Math.min(timeoutMs, LONGEST_TIMER_MS));
    // One tool at a time, in the order asked, so that a task's state does not depend on a framework's scheduling.
    let tools = Promise.resolve();

    function end(result: AgentResult): void {
      state = 'ended';
      clearTimeout(timer);
      signal?.removeEventListener('abort', cancel);
      opened.close();
      resolve(result);
    }

    function cancel(): void {
      if (state !== 'running') return;
      state = 'cancelled';
      clearTimeout(timer);
      opened.send({ type: 'cancel' });
      // If it was this process that stalled, the answer is waiting in the pipe: read that before judging.
      timer = setTimeout(() => setImmediate(giveUp), graceMs);
    }

    function giveUp(): void {
      if (state === 'ended' || !worker.isAlive()) return;
      worker.end('was killed, because it stopped responding while another run timed out');
      end({ ending: 'timeout' });
    }

    async function answer(call: ToolCall): Promise<void> {
      if (state !== 'running') return;
      const reply = await replyTo(call, job, callTool);
      if (state === 'running') opened.send({ type: 'tool_result', call: call.call, ...reply });
    }

    const opened = worker.open(
      { type: 'run', ...job },
      {
        onMessage(checked) {
          const message = checked as JobMessage;
          if (message.type === 'tool_call') tools = tools.then(() => answer(message));
          else if (message.type === 'done') end(state === 'cancelled' ? { ending: 'timeout' } : agentResultOf(message));
        },
        onLost: (message) => end({ ending: 'worker_died', message }),
      },
    );
    signal?.addEventListener('abort', cancel);
  });
}

async function replyTo({ name, arguments: args }: ToolCall, job: AgentJob, callTool: CallTool): Promise<ToolReply> {
  const names = job.tools.map((tool) => tool.name);
  if (!names.includes(name)) return { error: unknownName('tool', name, names) };
  if (!isObject(args)) return { error: 'The arguments must be a JSON object.' };
  try {
    return { text: await callTool(name, args) };
  } catch (error) {
    return { error: messageOf(error) };
  }
}

function agentResultOf(done: JobEnding): AgentResult {
  switch (done.ending) {
    case 'answered':
      return { ending: 'answered', answer: done.answer };
    case 'turn_limit':
      return { ending: 'turn_limit' };
    case 'error':
      return { ending: 'error', message: done.message };
    case 'cancelled':
      return { ending: 'error', message: 'The worker cancelled the job without being asked to.' };
  }
}
