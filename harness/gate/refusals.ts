import type { Guard } from './guards/types.js';
import { GUARD_NAMES, type GuardName, type Refusal } from './types.js';

/** Asks each guard of `table` that is on. */
export function refusalsOf<Subject>(
  table: Partial<Record<GuardName, Guard<Subject>>>,
  guards: readonly GuardName[],
  subject: Subject,
): Refusal[] {
  return guards.flatMap((guard) => {
    const reason = table[guard]?.(subject);
    return reason ? [{ guard, reason }] : [];
  });
}

/** The first refusal of each guard, in the order in which the gate reports them. */
export function inOrder(refusals: readonly Refusal[]): Refusal[] {
  return GUARD_NAMES.flatMap((name) => refusals.find(({ guard }) => guard === name) ?? []);
}
