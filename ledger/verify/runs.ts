import { MustfailError } from '../../harness/base/error.js';
import { injectionProblems } from '../../recorder/scripted/model.js';
import type { ReadRun } from '../derive.js';
import { parseTrace } from '../folder.js';
import { kindOf } from '../kinds.js';
import { planDigest, runName } from '../plan.js';
import type { CellRules } from '../run/rules.js';
import type { Plan, Trace } from '../types.js';
import { watchCopies } from './checks/copies.js';
import { checkHeader, type Place } from './checks/header.js';
import type { Problem } from './types.js';

export function* traceProblems(trace: Trace, place: Place, rules: CellRules): Iterable<string> {
  yield* checkHeader(trace, place);
  yield* checkMarks(trace, rules);
  yield* kindOf(rules.cell).check(trace, rules, place);
}

/** A marked reply is taken for mustfail's own, and costs nothing. Only a pipeline's changed runs have such replies. */
function* checkMarks({ events }: Trace, { cell }: CellRules): Iterable<string> {
  const mayMark = cell.pipeline !== undefined && cell.pipeline.draft !== 'untouched';
  for (const event of events) {
    if (event.type !== 'exchange') continue;
    const mark = (['injected', 'reused', 'original'] as const).find((name) => event[name] !== undefined);
    if (mark && !mayMark) yield `Model call ${event.call} is marked "${mark}", which no call of this cell is.`;
    else yield* injectionProblems([event]);
  }
}

/** Reads runs as deriving does, and puts each trace through every check. A damaged one is reported and left out. */
export function checkingReader(
  plan: Plan,
  report: (finding: Problem) => void,
  earlier?: Place['earlier'],
  copyProblem = watchCopies(plan),
): ReadRun {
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
        // A trace in the wrong place is told already, and must not make its original look like the copy.
        const isInPlace = [...checkHeader(trace, place)].length === 0;
        const copied = isInPlace && copyProblem(trace);
        if (copied) found(copied);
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
