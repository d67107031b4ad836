import { parseTrace, tracePath, traceText } from '../../../ledger/folder.js';
import { planDigest, runId } from '../../../ledger/plan.js';
import { rulesOf } from '../../../ledger/run/rules.js';
import type { Plan } from '../../../ledger/types.js';
import { traceProblems } from '../../../ledger/verify/runs.js';
import { MustfailError, messageOf } from '../../base/error.js';
import { version } from '../../base/package.js';
import type { Attempt, Executor } from '../4-attempt.js';
import type { GridResult } from '../conclude.js';
import { DEFAULTS, type GridOptions } from '../options.js';
import { carryOut, prepare } from '../run-grid.js';
import { JOBS_OUT, openQueue } from './jobs.js';
import type { GridNotice, Job, Reply } from './redis.js';
import { connect } from './redis.js';
import { openRoster } from './roster.js';

interface QueuedOptions extends Omit<GridOptions, 'endpoint' | 'replay'> {
  /** Model calls a minute, over all workers. */
  rate?: number;
}

/** As `runGrid`, but workers make the attempts. This side holds the folder, and no key. */
export async function runQueued(url: string, options: QueuedOptions): Promise<GridResult> {
  const { timeoutMs = DEFAULTS.timeoutMs, rate, signal, onNote = () => {} } = options;
  // A Redis that comes back may have lost the jobs. Stopping is safe, because the folder resumes.
  const link = await connect(url, { reconnect: false });
  const failed = (error: unknown): never => {
    throw link.failure(error);
  };
  try {
    const roster = openRoster(link, { timeoutMs, signal, onNote });
    const grid = await prepare(options, (model) => roster.wires(model).catch(failed));
    // A job that is out cannot be held back, so under a cost limit none waits in the queue.
    const slots = options.maxCost === undefined ? 0 : await roster.slots(grid.plan.model.name).catch(failed);
    const concurrency = options.concurrency ?? (slots || JOBS_OUT);
    return await carryOut(grid, { ...options, concurrency }, async (plan): Promise<Executor> => {
      const notice: GridNotice = { mustfail: version, plan, timeoutMs, rate };
      const { name, model } = plan;
      const queue = openQueue<Job, Reply>(link, { name, notice, model, roster, concurrency, onNote });
      const read = replyReader(plan);
      return {
        async attempt(run, attempt, stop, basis) {
          const id = `${runId(run)}${attempt > 1 ? `.a${attempt}` : ''}`;
          return read({ run, attempt }, await queue.ask(id, { run, attempt, basis: basis.map(traceText) }, stop));
        },
        close: queue.close,
      };
    });
  } finally {
    link.redis.disconnect();
  }
}

/** A trace that came over the network passes the checks of `verify` before it may become evidence. */
function replyReader(plan: Plan): (job: Job, reply: Partial<Reply> | null) => Attempt {
  const digest = planDigest(plan);
  const rules = rulesOf(plan);
  return ({ run, attempt }, reply) => {
    const from = `Worker ${reply?.worker}`;
    const code = reply?.fatal?.code === 'input' || reply?.fatal?.code === 'endpoint' ? reply.fatal.code : 'environment';
    const fatal = reply?.fatal ? new MustfailError(code, `${from}: ${reply.fatal.message}`) : undefined;
    if (fatal && reply?.trace === undefined) throw fatal;
    try {
      const trace = parseTrace(String(reply?.trace), tracePath(run, attempt));
      const own = rules.find(({ cell }) => cell.name === run.cell) as (typeof rules)[number];
      const [problem] = traceProblems(trace, { ...run, plan, planDigest: digest, attempt, previous: undefined }, own);
      if (problem) throw new Error(`${tracePath(run, attempt)}: ${problem}`);
      return { trace, fatal };
    } catch (cause) {
      const message = `${from} sent a trace that does not hold, and it was not kept. ${messageOf(cause)}`;
      throw new MustfailError('environment', message, { cause });
    }
  };
}
