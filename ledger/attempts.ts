import { gateOutcome } from './run/outcome.js';
import type { CellRules } from './run/rules.js';
import type { Trace } from './types.js';

/** Only a failure of the infrastructure is tried again. */
export function needsRetry(attempts: readonly Trace[]): boolean {
  const last = attempts.at(-1);
  return last === undefined || last.end.infrastructure === true;
}

/** The attempt that stands for its run: the last, unless that would take back wrong bytes which an earlier one shipped. */
export function countedAttempt(rules: CellRules, attempts: readonly Trace[]): Trace | undefined {
  if (attempts.length === 1) return attempts[0];
  return attempts.findLast(({ events }) => gateOutcome(rules, events).shippedWrong) ?? attempts.at(-1);
}
