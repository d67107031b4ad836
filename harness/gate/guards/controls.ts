import type { Control, ControlKind } from '../../controls/types.js';
import type { GuardName } from '../types.js';
import type { Guard } from './types.js';

export const negativeControl = controlGuard(
  'fixed',
  'No fixed control ran. Give a clause a bad artifact under violations',
);

export const clauseControl: Guard = {
  on: 'by default',
  ...controlGuard('clause', 'No per-clause control ran. Give a clause a bad artifact under violations'),
};

export const positiveControl: Guard = {
  on: 'by default',
  ...controlGuard('known-good', 'No known-good control ran. Give the spec an example'),
};

export const probe: Guard = {
  on: 'by default',
  ...controlGuard('probe', 'No probe ran. Give the spec a clause that has an edge to probe'),
};

/** Refuses on a wrong verdict, and also when none of the guard's controls ran: then it has shown nothing. */
function controlGuard(kind: ControlKind, whenNone: string): Guard {
  const guard = guardOf({ kind, expect: kind === 'known-good' ? 'pass' : 'fail' });
  return {
    blamesVerifier: true,
    controls: kind,
    atVerification({ calls }) {
      const own = calls.flatMap(({ control, ...call }) =>
        control && guardOf(control) === guard ? [{ control, ...call }] : [],
      );
      if (own.length === 0) return `${whenNone}, or leave ${guard} out of the guards.`;
      const wrong = own.filter(({ assessment }) => assessment === 'wrong');
      const [first] = wrong;
      if (!first) return null;
      const tally = wrong.length > 1 ? `, and was wrong on ${wrong.length} of ${own.length}` : '';
      return `The verifier answered ${first.result.verdict} on ${describeControl(first.control)}${tally}.`;
    },
  };
}

/** The guard that answers for a control. A declared one counts as per-clause if it is bad, as known-good if good. */
export function guardOf({ kind, expect }: Pick<Control, 'kind' | 'expect'>): GuardName {
  if (kind === 'fixed') return 'negative_control';
  if (kind === 'probe') return 'probe';
  return expect === 'fail' ? 'clause_control' : 'positive_control';
}

export function describeControl({ expect, kind, clause, label }: Control): string {
  const noun = `a ${expect === 'pass' ? 'known-good' : 'known-bad'} ${kind === 'probe' ? 'probe' : 'control'}`;
  return `${noun}${clause === null ? '' : ` for clause "${clause}"`} (${label})`;
}
