import type { Seed } from '../base/random.js';
import { type Bounds, growthOf } from './extent.js';
import { type Observation, type Report, resultOf, type Severity } from './finding.js';

/** With more than this share of its rows left out, a run does not speak for the rest, and cannot pass. */
export const MAY_SKIP = 0.2;

/** An entry of a baseline: a finding that is known, and fails nothing. */
export interface Accepted {
  id: string;
  reason: string;
  extent: Bounds;
  /** The seed on which it was counted. */
  seed?: Seed;
  /** How the fault has grown, where a run on that seed was made to tell. A baseline's file never holds this. */
  beyond?: string[];
}

/** On what terms findings are judged. Evidence keeps them, so that a later report comes to the same result. */
export interface Terms {
  /** A warning is a finding. */
  strict?: boolean;
  accepted?: Accepted[];
}

/** What a run can say of a fault that was seen in another. */
export interface Scope {
  /** Whether it would have found all of that fault again. What was not looked for is not gone. */
  lookedFor(known: Pick<Accepted, 'id' | 'extent'>): boolean;
  /** Whether it would have given the same counts. By default it would. */
  sameTrials?(known: Accepted): boolean;
}

/** What cannot be tested may be accepted. A call that gave no verdict may not: that would hide all else. */
export function canBeAccepted({ severity, kind }: Observation): boolean {
  return severity === 'finding' || kind === 'untested';
}

/** The one way from what was observed to a result. */
export function judge<One extends Observation>(
  observed: readonly One[],
  { strict, accepted = [] }: Terms = {},
  scope: Scope = { lookedFor: () => true },
): Report<One> {
  const entries = new Map(accepted.map((entry) => [entry.id, entry]));
  const all = observed
    .map((one): One => (strict && one.severity === 'warning' ? { ...one, severity: 'finding' } : one))
    .map((one): One => {
      const entry = canBeAccepted(one) ? entries.get(one.id) : undefined;
      if (!entry) return one;
      const beyond = entry.beyond ?? growthOf(entry.extent, one.extent, scope.sameTrials?.(entry));
      return beyond.length > 0
        ? { ...one, grown: true, beyond }
        : { ...one, severity: 'accepted', reason: entry.reason };
    });
  const of = (severity: Severity): One[] => all.filter((one) => one.severity === severity);
  const found = new Set(all.map(({ id }) => id));
  return {
    result: resultOf(all),
    findings: of('finding'),
    notes: [...of('warning'), ...of('unmeasured')],
    accepted: of('accepted'),
    gone: accepted.filter((entry) => !found.has(entry.id) && scope.lookedFor(entry)).map(({ id }) => id),
  };
}
