import { setMaxListeners } from 'node:events';
import pLimit from 'p-limit';
import { runId } from '../../ledger/plan.js';
import { needsRetry, wasRefused } from '../../ledger/run/outcome.js';
import type { Plan, RunId, Trace } from '../../ledger/types.js';
import { costOf, priceOf, sumCosts } from '../../recorder/cost.js';
import { readReply } from '../../recorder/read.js';
import { MustfailError } from '../base/error.js';
import { counted, printable } from '../base/printable.js';
import type { Executor } from './4-attempt.js';
import { createEndpointNotes, watchRefusals } from './endpoint-faults.js';
import { runKindOf } from './kinds.js';

export interface Pending {
  run: RunId;
  /** The numbers of the attempts that this command may make. */
  first: number;
  last: number;
  /** The runs that it builds on, which come before it. */
  after: RunId[];
}

interface Schedule {
  pending: Pending[];
  executor: Executor;
  concurrency: number;
  /** The attempts are those of a recording, which is followed to its end whatever was refused in it. */
  replays?: boolean;
  signal: AbortSignal | undefined;
  mayStart(): boolean;
  attemptsOf(run: RunId): Trace[];
  onAttempt(trace: Trace): void;
  onRun(trace: Trace): void;
}

/** Works through the runs. The first error that no run can get past stops the rest, and is returned. */
export async function runSchedule(schedule: Schedule): Promise<Error | undefined> {
  const { pending, executor, signal, mayStart } = schedule;
  const stop = new AbortController();
  setMaxListeners(0, stop.signal);
  const interrupt = (): void =>
    stop.abort(new MustfailError('interrupted', 'Interrupted. Finished runs are kept, and the same command resumes.'));
  if (signal?.aborted) interrupt();
  signal?.addEventListener('abort', interrupt);
  const hints = frameworkHints(pending, executor);
  const endings = new Map<string, Promise<void>>();
  const refusals = watchRefusals();

  async function make({ run, first, last, after }: Pending): Promise<void> {
    try {
      await Promise.all(after.map((earlier) => endings.get(runId(earlier))));
      const held = after.map(schedule.attemptsOf);
      // It stays missing, so that the command which finishes its basis makes it.
      if (held.some(needsRetry)) return;
      const basis = held.map((attempts) => attempts.at(-1) as Trace);
      let trace: Trace | undefined;
      for (let number = first; number <= last && !stop.signal.aborted && mayStart(); number++) {
        const attempt = await executor.attempt(run, number, stop.signal, basis);
        trace = attempt.trace;
        schedule.onAttempt(trace);
        const fatal = attempt.fatal ?? (schedule.replays ? undefined : refusals(trace, { first, last }));
        if (fatal) stop.abort(inRun(run, fatal));
        // A refused run waits for the next command, by when its cause may have been mended.
        if (!needsRetry([trace]) || (wasRefused(trace) && !schedule.replays)) break;
      }
      if (!trace || stop.signal.aborted) return;
      schedule.onRun(trace);
      hints.ended(run);
    } catch (error) {
      stop.abort(error);
    }
  }

  const limit = pLimit(schedule.concurrency);
  for (const each of pending) endings.set(runId(each.run), limit(make, each));
  await Promise.all(endings.values());
  signal?.removeEventListener('abort', interrupt);
  return stop.signal.reason;
}

function inRun(run: RunId, error: Error): Error {
  if (!(error instanceof MustfailError) || error.code !== 'replay') return error;
  return new MustfailError('replay', `Run ${runId(run)}: ${error.message}`, { cause: error });
}

/** Runs come a framework at a time. The next one loads while this one works, and a finished one is let go. */
function frameworkHints(pending: Pending[], executor: Executor): { ended(run: RunId): void } {
  const left = new Map<string, number>();
  for (const { run } of pending) if (run.framework) left.set(run.framework, (left.get(run.framework) ?? 0) + 1);
  const order = [...left.keys()];
  const begun = new Set<string>();
  return {
    ended({ framework }) {
      if (!framework) return;
      const next = order[order.indexOf(framework) + 1];
      if (next && !begun.has(framework)) executor.expect?.(next);
      begun.add(framework);
      left.set(framework, (left.get(framework) ?? 0) - 1);
      if (left.get(framework) === 0) executor.release?.(framework);
    },
  };
}

interface Budget {
  charge(trace: Trace): void;
  /** Why no further run may start, if so. */
  exhausted(): string | undefined;
}

export function createBudget(plan: Plan, maxCost: number | undefined): Budget {
  const { model, prices } = plan;
  if (maxCost === undefined) return { charge: () => {}, exhausted: () => undefined };
  if (!runKindOf(plan).choosesModels && !priceOf(model.name, prices)) {
    throw new MustfailError(
      'usage',
      `Model "${model.name}" is unpriced, so --max-cost could not stop it. Give its price in a file, with --prices.`,
    );
  }
  let spent: number | null = 0;
  return {
    charge({ events }) {
      for (const event of events) {
        if (event.type !== 'exchange') continue;
        const cost = costOf(event, prices);
        // A stream that broke before its usage can never be priced, and must not keep the folder from resuming.
        if (cost !== null || !['cut_off', 'failed'].includes(readReply(event).stop)) spent = sumCosts([spent, cost]);
      }
    },
    exhausted() {
      if (spent === null)
        return 'A reply came without its usage, or from a model with no price, so it is unpriced and --max-cost cannot be kept.';
      if (spent < maxCost) return undefined;
      return `The folder's runs have cost $${spent}, and --max-cost is $${maxCost}. Raise it to resume.`;
    },
  };
}

const MAX_CAUSE_LENGTH = 300;

/** The ledger counts what went wrong. Why it did is in the traces, where a user should not have to look. */
interface Causes {
  /** The attempts that an earlier command made at one run. */
  inherit(attempts: readonly Trace[]): void;
  /** The last attempt of a run that just ended. */
  add(trace: Trace): void;
  notes(): string[];
}

export function createCauses({ cells }: Plan, onNote?: (text: string) => void): Causes {
  const expected = new Set(cells.filter(({ expects }) => expects.guard === 'verifier_error').map(({ name }) => name));
  const verifierErrors = new Map<string, string>();
  let standing = 0;
  let firstStanding: string | undefined;
  const endpoint = createEndpointNotes(onNote);

  function add(trace: Trace): void {
    const { cell } = trace.start;
    endpoint.add(trace);
    if (expected.has(cell) || verifierErrors.has(cell)) return;
    const reason = verifierErrorOf(trace);
    if (reason) verifierErrors.set(cell, causeLine(trace, reason));
  }

  return {
    add,
    inherit(attempts) {
      const trace = attempts.at(-1);
      if (!trace || needsRetry(attempts)) return;
      add(trace);
      const cause = failureLine(trace);
      firstStanding ??= cause;
      if (cause || (!expected.has(trace.start.cell) && verifierErrorOf(trace))) standing++;
    },
    notes() {
      const earlier = `Not tried again: ${counted(standing, 'run')} that met an error or a time-out under an earlier command.`;
      return [
        ...verifierErrors.values(),
        ...endpoint.notes(),
        ...(firstStanding ? [firstStanding] : []),
        ...(standing > 0 ? [`${earlier}\nTo ask the model anew, give --out a new folder.`] : []),
      ];
    },
  };
}

/** Why a run ended in an error or a time-out, if it did. */
export function failureLine(trace: Trace): string | undefined {
  const { ending, error } = trace.end;
  return ending === 'error' || ending === 'timeout' ? causeLine(trace, error ?? timeoutCause(trace)) : undefined;
}

/** The last exchange of a run that timed out only says that its caller hung up. */
function timeoutCause({ events }: Trace): string {
  const exchanges = events.filter((event) => event.type === 'exchange');
  const last = exchanges.findLast(({ failure }) => failure?.kind !== 'abandoned');
  const error = last && readReply(last).error;
  return error ? `Timed out. The last try at the endpoint failed: ${error}` : 'Timed out. See --timeout.';
}

function verifierErrorOf({ events }: Trace): string | undefined {
  const refusals = events.flatMap((event) => (event.type === 'delivery' ? event.refusals : []));
  return refusals.find(({ guard }) => guard === 'verifier_error')?.reason;
}

function causeLine({ start }: Trace, cause: string): string {
  return `${runId(start)}: ${printable(cause).slice(0, MAX_CAUSE_LENGTH)}`;
}
