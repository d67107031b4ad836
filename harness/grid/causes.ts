import { needsRetry } from '../../ledger/attempts.js';
import { runName } from '../../ledger/plan.js';
import type { Plan, Trace } from '../../ledger/types.js';
import { readReply } from '../../recorder/read.js';
import { counted, printable } from '../base/printable.js';

const MAX_CAUSE_LENGTH = 300;

/** The ledger counts what went wrong. Why it did is in the traces, where a user should not have to look. */
export interface Causes {
  /** The attempts that an earlier command made at one run. */
  inherit(attempts: readonly Trace[]): void;
  /** The last attempt of a run that just ended. */
  add(trace: Trace): void;
  notes(): string[];
}

export function createCauses({ cells }: Plan): Causes {
  const expected = new Set(cells.filter(({ expects }) => expects.guard === 'verifier_error').map(({ name }) => name));
  const verifierErrors = new Map<string, string>();
  let standing = 0;
  let firstStanding: string | undefined;

  function add(trace: Trace): void {
    const { cell } = trace.start;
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
        ...(firstStanding ? [firstStanding] : []),
        ...(standing > 0 ? [`${earlier}\nOnce the cause is mended, give --out a new folder.`] : []),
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
  return `${start.cell}/${runName(start)}: ${printable(cause).slice(0, MAX_CAUSE_LENGTH)}`;
}
