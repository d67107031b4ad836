import { MustfailError } from '../../harness/base/error.js';
import type { ReadRun } from '../derive.js';
import { parseTrace } from '../folder.js';
import { kindOf } from '../kinds.js';
import { planDigest, runName } from '../plan.js';
import type { CellRules } from '../run/rules.js';
import type { Plan, Trace } from '../types.js';
import { checkHeader, type Place } from './checks/header.js';
import type { Finding } from './types.js';

export function* traceProblems(trace: Trace, place: Place, rules: CellRules): Iterable<string> {
  yield* checkHeader(trace, place);
  yield* kindOf(rules.cell).check(trace, rules, place);
}

/** Reads runs as deriving does, and puts each trace through every check. A damaged one is reported and left out. */
export function checkingReader(plan: Plan, report: (finding: Finding) => void, earlier?: Place['earlier']): ReadRun {
  const digest = planDigest(plan);
  return (files, run, rules) => {
    const attempts: Trace[] = [];
    for (const [index, { path, text }] of files.entries()) {
      const found = (message: string): void =>
        report({
          cell: run.cell,
          run: runName(run),
          message: index > 0 ? `Attempt ${index + 1}: ${message}` : message,
        });
      try {
        const trace = parseTrace(text, path);
        const place = { ...run, plan, planDigest: digest, earlier, attempt: index + 1, previous: attempts.at(-1) };
        for (const message of traceProblems(trace, place, rules)) found(message);
        attempts.push(trace);
      } catch (error) {
        // A range error is a value nested too deep to compare.
        if (!(error instanceof MustfailError || error instanceof RangeError)) throw error;
        found(error.message);
      }
    }
    return attempts;
  };
}
