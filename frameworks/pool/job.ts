import { messageOf } from '../../harness/base/error.js';
import { isObject } from '../../harness/base/json.js';
import { unknownName } from '../../harness/base/nearest.js';
import { LONGEST_TIMER_MS } from '../../harness/base/usage.js';
import type { Ending, JobMessage, ToolOutcome } from '../protocol.js';
import type { AgentJob, AgentResult, CallTool } from '../types.js';
import type { Worker } from './worker.js';

type ToolCall = Extract<JobMessage, { type: 'tool_call' }>;

/** Runs one job in a worker that has loaded. */
export function runJob(
  worker: Worker,
  id: number,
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
      stopListening();
      resolve(result);
    }

    function cancel(): void {
      if (state !== 'running') return;
      state = 'cancelled';
      clearTimeout(timer);
      worker.send({ type: 'cancel', job: id });
      // If it was this process that stalled, the answer is waiting in the pipe: read that before judging.
      timer = setTimeout(() => setImmediate(giveUp), graceMs);
    }

    function giveUp(): void {
      if (state === 'ended' || !worker.isAlive()) return;
      worker.kill('was killed, because it stopped responding while another run timed out');
      end({ ending: 'timeout' });
    }

    async function answer(call: ToolCall): Promise<void> {
      if (state !== 'running') return;
      const outcome = await outcomeOf(call, job, callTool);
      if (state === 'running') worker.send({ type: 'tool_result', job: id, call: call.call, ...outcome });
    }

    const stopListening = worker.listen(id, {
      onMessage(message) {
        if (message.type === 'tool_call') tools = tools.then(() => answer(message));
        else end(state === 'cancelled' ? { ending: 'timeout' } : resultOf(message));
      },
      onDeath: (message) => end({ ending: 'worker_died', message }),
    });
    signal?.addEventListener('abort', cancel);
    worker.send({ type: 'run', job: id, ...job });
  });
}

async function outcomeOf({ name, arguments: args }: ToolCall, job: AgentJob, callTool: CallTool): Promise<ToolOutcome> {
  const names = job.tools.map((tool) => tool.name);
  if (!names.includes(name)) return { error: unknownName('tool', name, names) };
  if (!isObject(args)) return { error: 'The arguments must be a JSON object.' };
  try {
    return { text: await callTool(name, args) };
  } catch (error) {
    return { error: messageOf(error) };
  }
}

function resultOf(done: Ending): AgentResult {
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
