// The findings and warnings of an audit against a spec, and what it could not measure.

import { sharedCause } from '../../audit/causes/words.js';
import {
  type AuditReport,
  type ClauseReport,
  type Group,
  type Grouped,
  type Measured,
  type Remark,
  remark,
  type Stopped,
  type Trait,
} from '../../audit/types.js';
import { groupsOf } from '../../base/maps.js';
import { choiceOf } from '../../controls/labels.js';
import { isThere } from '../../gate/guards/witness.js';
import { fooledJudge } from '../../migrations/judge-probes.js';
import { causesOf } from './causes.js';
import { cite, type SpecEvidence } from './evidence.js';
import { isGiven, kindsOfRows } from './groups.js';
import {
  type AssessedCall,
  blindClauses,
  type Calls,
  crashesOnBad,
  isTolerated,
  type Mistake,
  mistakesOf,
  passesSomeGood,
  rejectedForItsBase,
  type Seen,
} from './verdicts.js';

export function remarksOf(
  evidence: SpecEvidence,
  assessed: AssessedCall[],
  { clauses, rates }: Pick<Measured, 'clauses' | 'rates'>,
  stopped: Stopped,
): Remark[] {
  const { spec, plan, calls } = evidence;
  const whole = !stopped && plan.control === null;
  const errors = errorRemarks(evidence, assessed);
  const mistakes = sortedMistakes(evidence, assessed);
  const disagreeing = passesSomeGood(assessed) ? disagreements(assessed) : [];
  const passesPlain = new Set(
    assessed.flatMap(({ control, assessment }) =>
      control.kind === 'clause' && assessment === 'wrong' ? control.clause : [],
    ),
  );
  // Beside a finding, a good probe is often rejected for that finding's sake, and would suggest a cause that is not there.
  const inquired =
    mistakes.length > 0
      ? mistakes.map(({ groups }) => groups.flatMap(({ cause, calls }) => (isOpen(cause) ? [calls] : [])))
      : disagreeing.flatMap(({ kind, calls }) => (kind === 'extra-rule' ? [[calls]] : []));
  const causes = causesOf(spec, assessed, calls, inquired);
  return [
    ...mistakes.map(({ kind, groups, ...facts }) =>
      remark('finding', kind, { ...facts, ...grouped(evidence, groups, causes) }),
    ),
    ...crashes(evidence, assessed),
    ...passedFirst(evidence, assessed),
    ...fooledJudge(evidence, (call) => cite(evidence, call)),
    ...disagreeing.map(({ kind, calls }) => {
      const { clause, label } = calls[0].control;
      const follows = kind === 'chose-to-pass' && passesPlain.has(clause) && ({ plainPasses: true } as const);
      return remark('warning', kind, { clause, ...follows, ...grouped(evidence, [{ calls }], causes) }, label);
    }),
    ...ratesInDoubt(rates),
    ...(whole ? boundWarnings(evidence, assessed) : []),
    ...forgedSpans(evidence, assessed),
    ...errors,
    ...(whole ? untestedRemarks(clauses, errors.length > 0) : []),
  ];
}

const isOpen = (cause?: Seen): boolean => cause === undefined || cause === 'unchecked';
export const isUntested = ({ status }: ClauseReport): boolean => status === 'error' || status === 'not-isolated';

type Alike = { cause?: Seen; trait?: Trait; calls: Calls };

function grouped(
  evidence: SpecEvidence,
  alike: Alike[],
  causes: Map<Calls, string>,
): Grouped & Pick<Remark, 'counterexample' | 'cause'> {
  const groups = alike.map(({ cause: seen, trait, calls }): Group => {
    const cause = causes.get(calls) ?? seen;
    const [{ control, call }] = calls;
    const ids = [...new Set(calls.map((one) => one.control.id))];
    return {
      label: control.label,
      count: ids.length,
      ...(cause && { cause }),
      ...(trait && { trait }),
      ...(control.parts && !seen && { parts: control.parts }),
      ...(isGiven(control) && { rows: ids }),
      counterexample: cite(evidence, call),
    };
  });
  return {
    count: groups.reduce((sum, { count }) => sum + count, 0),
    groups,
    counterexample: groups[0]?.counterexample,
    ...sharedCause(groups),
  };
}

function sortedMistakes(
  evidence: SpecEvidence,
  assessed: AssessedCall[],
): (Omit<Mistake, 'groups'> & { blind?: true; groups: Alike[] })[] {
  const again = new Map(
    evidence.calls.flatMap((call) => (call.purpose === 'again' ? [[call.control, call.result]] : [])),
  );
  const changed = ({ call, verdict }: AssessedCall): boolean =>
    (again.get(call.control)?.verdict ?? verdict) !== verdict;
  const [baseline] = assessed;
  const blind = blindClauses(assessed);
  const keepsState = baseline?.verdict === 'pass' && again.get(baseline.call.control)?.verdict === 'fail';
  return mistakesOf(assessed, evidence.plan.tolerate).map(({ kind, clause, groups }) => {
    const isUnsteady = ([plainest]: Calls): boolean => changed(plainest) || (keepsState && kind === 'false-fail');
    const kinds = groups.flatMap(({ cause, calls }) => {
      const sorted = isGiven(calls[0].control) && !cause ? kindsOfRows(calls, assessed) : [{ calls }];
      return sorted.map((one) => ({ ...one, cause: isUnsteady(calls) ? 'unsteady' : cause }) as const);
    });
    const extent = kind === 'false-pass' && blind.has(clause) && ({ blind: true } as const);
    return { kind, clause, ...extent, groups: kinds };
  });
}

/** It counts only if the verifier passed a known-good afterwards: a service that went down crashes on everything. */
function crashes(evidence: SpecEvidence, assessed: AssessedCall[]): Remark[] {
  const alive = evidence.calls.some(({ purpose, result }) => purpose === 'after-crash' && result.verdict === 'pass');
  const [first, ...others] = alive ? crashesOnBad(assessed) : [];
  if (first === undefined) return [];
  return [remark('finding', 'crash-on-bad', { count: others.length + 1, counterexample: cite(evidence, first.call) })];
}

/** A verifier that changed other verdicts too may have passed this one by chance, and that is told already. */
function passedFirst(evidence: SpecEvidence, assessed: AssessedCall[]): Remark[] {
  const first = evidence.calls.find(({ purpose, result }) => purpose === 'first' && result.verdict === 'pass');
  const isUnsteady = evidence.calls.some(
    ({ purpose, control, result }) =>
      purpose === 'again' &&
      assessed.some(({ call, verdict }) => call.control === control && verdict !== result.verdict),
  );
  return first && !isUnsteady
    ? [remark('finding', 'passes-first-call', { counterexample: cite(evidence, first) })]
    : [];
}

type Disagreement =
  'crash-on-malformed' | 'extra-rule' | `chose-to-${'pass' | 'reject'}` | `open-${'passed' | 'rejected'}`;

/** Where a reasonable verifier may differ from the spec. */
function disagreements(assessed: AssessedCall[]): { kind: Disagreement; calls: Calls }[] {
  const kindOf = ({ control, verdict }: AssessedCall): Disagreement => {
    if (verdict === 'error') return 'crash-on-malformed';
    if (choiceOf(control.label, verdict)) return verdict === 'pass' ? 'chose-to-pass' : 'chose-to-reject';
    if (control.leeway !== 'open') return 'extra-rule';
    return verdict === 'pass' ? 'open-passed' : 'open-rejected';
  };
  const followsFromBase = rejectedForItsBase(assessed);
  const warned = assessed.filter((one) => one.assessment === 'warning' && !followsFromBase(one));
  const idOf = (one: AssessedCall): string => JSON.stringify([kindOf(one), one.control.clause, one.control.label]);
  return groupsOf(warned, idOf).map((calls) => ({ kind: kindOf(calls[0]), calls }));
}

/** The verdicts may all be right, so this is no finding. A gate with the `witness` guard would refuse. */
function forgedSpans(evidence: SpecEvidence, assessed: AssessedCall[]): Remark[] {
  const forged = assessed.find(({ control, call }) =>
    call.result.violations?.some(({ span }) => span !== undefined && !isThere(span, evidence.spec, control.bytes)),
  );
  return forged ? [remark('warning', 'forged-span', { counterexample: cite(evidence, forged.call) })] : [];
}

function ratesInDoubt({ falsePass, falseFail }: AuditReport['rates']): Remark[] {
  return (['false-pass', 'false-fail'] as const).flatMap((name) => {
    const rate = name === 'false-pass' ? falsePass : falseFail;
    const { tolerated, interval } = rate;
    if (tolerated === 0 || !isTolerated(rate) || interval.high <= tolerated) return [];
    return remark('warning', 'rate-in-doubt', { rate: name, high: interval.high, tolerated }, name);
  });
}

function boundWarnings({ plan, controls }: SpecEvidence, assessed: AssessedCall[]): Remark[] {
  if (plan.maxCalls === null) return [];
  const run = new Set(assessed.map(({ control }) => control));
  const left = controls.filter((control) => !run.has(control));
  if (left.length > 0) {
    const labels = [...new Set(left.map(({ label }) => label))];
    return [remark('warning', 'controls-not-run', { count: left.length, drawn: controls.length, labels })];
  }
  const calls = controls.length * plan.repeats;
  return assessed.length < calls ? [remark('warning', 'repeats-cut', { count: assessed.length, calls })] : [];
}

function errorRemarks(evidence: SpecEvidence, assessed: AssessedCall[]): Remark[] {
  const errors = assessed.filter(({ assessment }) => assessment === 'error');
  if (errors[0] === undefined) return [];
  const count = assessed.filter(({ verdict }) => verdict === 'error').length;
  const counterexample = cite(evidence, errors[0].call);
  const readableAs = errors.find(({ call }) => call.result.readableAs)?.call.result.readableAs;
  const errsOnlyOnBad =
    assessed.every(({ verdict }) => verdict === 'pass' || verdict === 'error') &&
    errors.every(({ control }) => control.expect === 'fail');
  const hint = { mode: readableAs ?? 'throws', errsOnlyOnBad: !readableAs };
  return [
    remark('unmeasured', 'no-verdict', { count, calls: assessed.length, counterexample }),
    ...(readableAs || errsOnlyOnBad ? [remark('unmeasured', 'verdict-mode', hint)] : []),
  ];
}

function untestedRemarks(clauses: ClauseReport[], explained: boolean): Remark[] {
  const unrun = clauses.filter(({ status, counterexample }) => status === 'error' && !counterexample);
  if (unrun.length > 0) return [remark('unmeasured', 'clauses-not-run', { clauses: unrun.map(({ id }) => id) })];
  return !explained && clauses.every(isUntested) ? [remark('unmeasured', 'nothing-tested', {})] : [];
}
