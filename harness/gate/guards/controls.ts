import type { Control, ControlKind } from '../../controls/types.js';
import type { Spec } from '../../spec/types.js';
import type { VerifierResult } from '../../verifiers/types.js';
import type { GuardName } from '../types.js';
import type { AssessedCall, Guard } from './types.js';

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
    atVerification({ spec, calls }) {
      const own = calls.flatMap(({ control, ...call }) =>
        control && guardOf(control) === guard ? [{ control, ...call }] : [],
      );
      if (own.length === 0) return `${whenNone}, or leave ${guard} out of the guards.`;
      const wrong = own.filter(({ assessment }) => assessment === 'wrong');
      const [first] = wrong;
      if (!first) return whyUnproved(spec, own, calls);
      const tally = wrong.length > 1 ? `, and was wrong on ${wrong.length} of ${own.length}` : '';
      return `${describeWrong(first.control, first.result)}${tally}.`;
    },
  };
}

/**
 * Refuses if the guard's controls, or all of a clause's, were rejected together with their bases. A schema's keyword is
 * spared, because its base is often made up and may break a rule that the schema lacks.
 */
function whyUnproved(spec: Spec, own: (AssessedCall & { control: Control })[], calls: AssessedCall[]): string | null {
  const isShown = (id: string | null): boolean =>
    spec.clauses.every((clause) => clause.id !== id || clause.data.kind === 'keyword') ||
    calls.some(({ control, unproved }) => control?.clause === id && control.expect === 'fail' && !unproved);
  const unproved = own.filter((call) => call.unproved);
  const first = unproved.length === own.length ? unproved[0] : unproved.find(({ control }) => !isShown(control.clause));
  if (!first) return null;
  return `The verifier rejected ${describeControl(first.control)}, but also the good artifact that it was made from, so nothing was shown.`;
}

export function describeWrong(control: Control, { verdict }: VerifierResult): string {
  return `The verifier answered ${verdict} on ${describeControl(control)}`;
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
