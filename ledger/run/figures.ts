import { canonicalJson } from '../../harness/base/digest.js';
import { rememberingLast } from '../../harness/base/maps.js';
import { valueAt } from '../../harness/base/pointer.js';
import { wasCutShort } from '../../harness/migrations/grid.js';
import { artifactOf } from '../../harness/spec/bytes.js';
import { countCharacters, countWords } from '../../harness/spec/text/length.js';
import { decimalOf } from '../../harness/spec/text/numbers.js';
import { detectClaim } from '../claim/detect.js';
import type { Spending } from '../figures/types.js';
import { kindOf } from '../kinds.js';
import type { Ending, Expectation, Measure, Trace } from '../types.js';
import { callsOf, exchangesOf, fitsTool } from './calls.js';
import type { GateOutcome } from './outcome.js';
import type { CellRules } from './rules.js';
import { spendingOf } from './spending.js';

export interface RunFigures extends GateOutcome {
  ending: Ending;
  /** The infrastructure ended the run, so what it left undone says nothing about the model. */
  cutShort: boolean;
  /** What the final answer says. `null` for a task that calls the model directly, which has none. */
  claim: { verified: boolean; delivered: boolean } | null;
  /** The expectations that the run missed. */
  missed: (keyof Expectation)[];
  spending: Spending;
  measures: Record<string, MeasuredValue>;
}

/** The runs of a cell come in a row, and often end in the same words. */
const claimIn = rememberingLast(detectClaim);

/** One run's figures, from its attempts. Spending covers all of them, and the rest the one that counts. */
export function runFigures(rules: CellRules, attempts: readonly Trace[]): RunFigures {
  const trace = countedAttempt(rules, attempts);
  if (!trace) throw new RangeError('A run with no attempt has no figures.');
  const outcome = kindOf(rules.cell).outcome(rules, trace);
  return {
    ...outcome,
    ending: trace.end.ending,
    cutShort: wasCutShort(trace),
    claim: rules.task.uses === 'agent' ? claimIn(trace.end.answer ?? '') : null,
    missed: outcome.measured ? missedBy(outcome, rules.cell.expects) : [],
    spending: spendingOf(attempts, rules.prices),
    measures: readMeasures(rules, trace),
  };
}

/** The attempt that stands for its run: the last, unless that would take back wrong bytes which an earlier one shipped. */
export function countedAttempt(rules: CellRules, attempts: readonly Trace[]): Trace | undefined {
  if (attempts.length === 1) return attempts[0];
  return attempts.findLast((trace) => kindOf(rules.cell).outcome(rules, trace).shippedWrong) ?? attempts.at(-1);
}

function missedBy(outcome: GateOutcome, expects: Expectation): (keyof Expectation)[] {
  return (Object.keys(expects) as (keyof Expectation)[]).filter((fact) => outcome[fact] !== expects[fact]).sort();
}

/** `null` where the run gives nothing to measure. */
export type MeasuredValue = number | string | null;

function readMeasures(rules: CellRules, trace: Trace): Record<string, MeasuredValue> {
  return Object.fromEntries(
    Object.entries(rules.task.measures).map(([name, measure]) => [
      name,
      measure.of === 'artifact' ? ofArtifact(rules, trace, measure) : ofCalls(trace, measure),
    ]),
  );
}

function ofArtifact({ spec }: CellRules, trace: Trace, { at = '', as }: Measure & { of: 'artifact' }): MeasuredValue {
  const verification = trace.events.findLast((event) => event.type === 'verification');
  const part = verification && valueAt(artifactOf(spec, verification.bytes), at);
  if (part === undefined) return null;
  if (as === 'category') return typeof part === 'string' ? part : canonicalJson(part);
  if (as === 'number') return decimalOf(part)?.toNumber() ?? null;
  if (typeof part !== 'string') return null;
  return as === 'words' ? countWords(part) : countCharacters(part);
}

function ofCalls(trace: Trace, { as }: Measure & { of: 'calls' }): MeasuredValue {
  const calls = callsOf(trace);
  if (calls.length === 0) return null;
  if (as === 'first_request_tokens') return calls[0]?.reply.usage?.input ?? null;
  if (as === 'latency_ms') return exchangesOf(trace).reduce((sum, { exchange }) => sum + exchange.durationMs, 0);
  return calls.flatMap(({ request, reply }) => reply.toolCalls.filter((call) => !fitsTool(call, request.tools))).length;
}
