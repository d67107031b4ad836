import { messageOf } from '../../harness/base/error.js';
import type { AdapterFramework, AdapterResult } from '../define.js';
import type { Ending, FromWorker, ToolOutcome, ToWorker } from '../protocol.js';
import type { AgentJob, CallTool } from '../types.js';

interface RunningJob {
  controller: AbortController;
  calls: Map<number, (outcome: ToolOutcome) => void>;
}

const OVER = 'The run is over.';

/** Runs an adapter's jobs side by side. Returns the function that takes the harness's messages. */
export function createHost(
  adapter: AdapterFramework,
  send: (message: FromWorker) => void,
): (message: ToWorker) => void {
  const jobs = new Map<number, RunningJob>();
  let lastCall = 0;

  function end(id: number, ending: Ending): void {
    if (jobs.delete(id)) send({ type: 'done', job: id, ...ending });
  }

  async function run(id: number, job: AgentJob): Promise<void> {
    const { controller, calls }: RunningJob = { controller: new AbortController(), calls: new Map() };
    jobs.set(id, { controller, calls });
    const callTool: CallTool = (name, args) =>
      new Promise((resolve, reject) => {
        if (!jobs.has(id)) throw new Error(OVER);
        const call = ++lastCall;
        calls.set(call, (outcome) => ('error' in outcome ? reject(new Error(outcome.error)) : resolve(outcome.text)));
        send({ type: 'tool_call', job: id, call, name, arguments: args });
      });
    try {
      end(id, endingOf(await adapter.run(job, callTool, controller.signal)));
    } catch (error) {
      end(id, { ending: 'error', message: messageOf(error) });
    }
  }

  /** Answers at once, whether or not the framework heeds the signal: the harness only asks if the worker is alive. */
  function cancel(id: number): void {
    const job = jobs.get(id);
    if (!job) return;
    end(id, { ending: 'cancelled' });
    job.controller.abort();
    for (const settle of job.calls.values()) settle({ error: OVER });
  }

  return (message) => {
    if (message.type === 'run') {
      const { type: _, job: id, ...job } = message;
      run(id, job);
    } else if (message.type === 'cancel') cancel(message.job);
    else jobs.get(message.job)?.calls.get(message.call)?.(message);
  };
}

/** A user's adapter may be plain JavaScript, and return anything. */
function endingOf(result: AdapterResult | undefined): Ending {
  if (result?.ending === 'turn_limit') return { ending: 'turn_limit' };
  if (result?.ending === 'answered' && typeof result.answer === 'string') {
    return { ending: 'answered', answer: result.answer };
  }
  throw new Error("`run` must return { ending: 'answered', answer: TEXT } or { ending: 'turn_limit' }.");
}
