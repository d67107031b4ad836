import { assess } from '../controls/assess.js';
import type { Spec } from '../spec/types.js';
import type { VerifierResult } from '../verifiers/types.js';
import { withAlwaysOn } from './guard-names.js';
import { assertionCountGuard } from './guards/assertion-count.js';
import { clauseControlGuard } from './guards/clause-control.js';
import { negativeControlGuard } from './guards/negative-control.js';
import { positiveControlGuard } from './guards/positive-control.js';
import { predicateGuard } from './guards/predicate.js';
import { probeGuard } from './guards/probe.js';
import { specGuard } from './guards/spec.js';
import type { AssessedCall } from './guards/types.js';
import { verifierErrorGuard } from './guards/verifier-error.js';
import { witnessGuard } from './guards/witness.js';
import { refusalsOf } from './refusals.js';
import type { Examination, GuardName, Refusal, VerifierCall } from './types.js';

const table = {
  spec: specGuard,
  verifier_error: verifierErrorGuard,
  negative_control: negativeControlGuard,
  clause_control: clauseControlGuard,
  positive_control: positiveControlGuard,
  probe: probeGuard,
  assertion_count: assertionCountGuard,
  witness: witnessGuard,
  predicate: predicateGuard,
};

/** Every guard that refuses on what one verification showed, in order. */
export function refusalsOfExamination(spec: Spec, guards: readonly GuardName[], examination: Examination): Refusal[] {
  const result = resultOnArtifact(examination.calls);
  const answer = result.verdict === 'error' ? null : result;
  const own: AssessedCall = { control: null, bytes: examination.bytes, result, assessment: answer ? 'held' : 'error' };
  return refusalsOf(table, withAlwaysOn(guards), { spec, answer, calls: [own, ...assessControls(examination.calls)] });
}

/** Those that refuse on the controls alone, whatever the artifact. */
export function refusalsOfControls(spec: Spec, guards: readonly GuardName[], calls: VerifierCall[]): Refusal[] {
  return refusalsOf(table, withAlwaysOn(guards), { spec, answer: null, calls: assessControls(calls) });
}

export function resultOnArtifact(calls: readonly VerifierCall[]): VerifierResult {
  return calls.find(({ control }) => control === null)?.result ?? { verdict: 'error', reason: 'It was never called.' };
}

function assessControls(calls: readonly VerifierCall[]): AssessedCall[] {
  const onControls = calls.flatMap(({ control, result }) => (control ? [{ control, result }] : []));
  const assessments = assess(onControls.map(({ control, result }) => ({ control, verdict: result.verdict })));
  return onControls.map((call, at) => ({ ...call, bytes: call.control.bytes, assessment: assessments[at] ?? 'error' }));
}
