import { planDigest } from '../../../ledger/plan.js';
import { rulesOf } from '../../../ledger/run/rules.js';
import { parseTrace, tracePath } from '../../../ledger/trace-file.js';
import type { Plan } from '../../../ledger/types.js';
import { traceProblems } from '../../../ledger/verify/runs.js';
import { MustfailError, messageOf } from '../../base/error.js';
import type { Attempt } from '../attempt.js';
import type { Job, Reply } from './messages.js';

/** A trace that came over the network passes the checks of `verify` before it may become evidence. */
export function replyReader(plan: Plan): (job: Job, reply: Partial<Reply> | null) => Attempt {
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
