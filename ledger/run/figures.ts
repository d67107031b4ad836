import { rememberingLast } from '../../harness/base/remember.js';
import { countedAttempt } from '../attempts.js';
import { detectClaim } from '../claim/detect.js';
import type { Spending } from '../figures/types.js';
import type { Ending, Expectation, Trace } from '../types.js';
import { type Reading, readMeasures } from './measures.js';
import { type GateOutcome, gateOutcome } from './outcome.js';
import type { CellRules } from './rules.js';
import { spendingOf } from './spending.js';

export interface RunFigures extends GateOutcome {
  ending: Ending;
  /** What the final answer says. `null` for a task that calls the model directly, which has none. */
  claim: { verified: boolean; delivered: boolean } | null;
  /** The expectations that the run missed. */
  missed: (keyof Expectation)[];
  spending: Spending;
  measures: Record<string, Reading>;
}

/** The runs of a cell come in a row, and often end in the same words. */
const claimIn = rememberingLast(detectClaim);

/** One run's figures, from its attempts. Spending covers all of them, and the rest the one that counts. */
export function runFigures(rules: CellRules, attempts: readonly Trace[]): RunFigures {
  const trace = countedAttempt(rules, attempts);
  if (!trace) throw new RangeError('A run with no attempt has no figures.');
  const outcome = gateOutcome(rules, trace.events);
  return {
    ...outcome,
    ending: trace.end.ending,
    claim: rules.task.uses === 'agent' ? claimIn(trace.end.answer ?? '') : null,
    missed: outcome.measured ? missedBy(outcome, rules.cell.expects) : [],
    spending: spendingOf(attempts, rules.prices),
    measures: readMeasures(rules, trace),
  };
}

function missedBy(outcome: GateOutcome, expects: Expectation): (keyof Expectation)[] {
  return (Object.keys(expects) as (keyof Expectation)[]).filter((fact) => outcome[fact] !== expects[fact]).sort();
}
