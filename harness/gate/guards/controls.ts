import type { Control } from '../../controls/types.js';
import type { GuardName } from '../types.js';
import type { Findings } from './types.js';

export type ControlGuardName = Extract<GuardName, `${string}_control` | 'probe'>;

/** The guard that answers for a control. A declared one counts as per-clause if it is bad, as known-good if good. */
export function guardOf(control: Control): ControlGuardName {
  if (control.kind === 'fixed') return 'negative_control';
  if (control.kind === 'probe') return 'probe';
  return control.expect === 'fail' ? 'clause_control' : 'positive_control';
}

export function describeControl({ expect, kind, clause, label }: Control): string {
  const noun = `a ${expect === 'pass' ? 'known-good' : 'known-bad'} ${kind === 'probe' ? 'probe' : 'control'}`;
  return `${noun}${clause === null ? '' : ` for clause "${clause}"`} (${label})`;
}

/** Refuses on a wrong verdict, and also when none of the guard's controls ran: then it has shown nothing. */
export function judgeControls({ calls }: Findings, guard: ControlGuardName, whenNone: string): string | null {
  const own = calls.flatMap(({ control, ...call }) =>
    control && guardOf(control) === guard ? [{ control, ...call }] : [],
  );
  if (own.length === 0) return `${whenNone}, or leave ${guard} out of the guards.`;
  const wrong = own.filter(({ assessment }) => assessment === 'wrong');
  const [first] = wrong;
  if (!first) return null;
  const tally = wrong.length > 1 ? `, and was wrong on ${wrong.length} of ${own.length}` : '';
  return `The verifier answered ${first.result.verdict} on ${describeControl(first.control)}${tally}.`;
}
