import { type Assessment, assess } from '../../controls/assess.js';
import type { Verdict } from '../../verifiers/types.js';
import type { AuditCall, AuditControl, AuditEvidence } from '../types.js';

export interface Outcome {
  control: AuditControl;
  call: AuditCall;
  verdict: Verdict;
  assessment: Assessment;
}

/** The calls that count towards a clause or a rate. Those made to shrink or during a fault do not. */
export function outcomesOf({ controls, calls }: AuditEvidence): Outcome[] {
  const outcomes = calls
    .filter(({ purpose }) => purpose === 'control')
    .map((call) => ({ control: controls[call.control] as AuditControl, call, verdict: call.result.verdict }));
  const assessments = assess(outcomes);
  return outcomes.map((outcome, index) => ({ ...outcome, assessment: assessments[index] as Assessment }));
}

export function groupBy<T, Key>(items: readonly T[], keyOf: (item: T) => Key): Map<Key, [T, ...T[]]> {
  const groups = new Map<Key, [T, ...T[]]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}
