import { sharedCause } from '../../audit/causes/words.js';
import { modelRemarks, type ObservedCall } from '../../audit/judging/model-faults.js';
import {
  type AuditPlan,
  type AuditReport,
  type ClauseReport,
  type Counterexample,
  type Group,
  type Grouped,
  type Measured,
  type Remark,
  remark,
  type Stopped,
  type Trait,
} from '../../audit/types.js';
import { groupBy, groupsOf } from '../../base/maps.js';
import { choiceOf } from '../../controls/labels.js';
import { isThere } from '../../gate/guards/witness.js';
import { artifactOf } from '../../spec/bytes.js';
import { countCharacters } from '../../spec/text/length.js';
import type { Spec } from '../../spec/types.js';
import { causesOf } from './causes.js';
import { type AuditCall, type Drawn, heldIn, isolates, variantOf } from './controls.js';
import { examplesTested, partsTested } from './coverage.js';
import { isGiven, kindsOfRows } from './groups.js';
import {
  type AssessedCall,
  assessCalls,
  blindClauses,
  type Calls,
  crashesOnBad,
  faultyCalls,
  isTolerated,
  type Mistake,
  mistakesOf,
  passesSomeGood,
  ratesOf,
  rejectedForItsBase,
  type Seen,
} from './verdicts.js';

/** What happened, with no conclusion in it. */
export interface SpecEvidence extends Drawn {
  spec: Spec;
  plan: AuditPlan;
  calls: AuditCall[];
}

export function measure(evidence: SpecEvidence, stopped: Stopped): Measured {
  const { spec, plan, controls, calls } = evidence;
  const assessed = assessCalls(controls, calls);
  const judged = assessed.filter(({ verdict }) => verdict !== 'error');
  const parts = partsTested(evidence.parts ?? [], judged);
  const clauses = clauseReports(evidence, assessed).map((clause) => {
    const own = parts.byClause.get(clause.id);
    return own ? { ...clause, parts: own } : clause;
  });
  const rates = ratesOf(assessed, plan.tolerate);
  const { model, remarks } = modelRemarks(observedCalls(evidence, assessed), calls.length === plan.maxCalls);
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
  return {
    spec: { id: spec.data.id, version: spec.data.version, digest: spec.digest },
    clauses,
    untested: clauses.filter(isUntested).map(({ id }) => id),
    parts: parts.all,
    examples: examplesTested(spec, judged),
    rates,
    controls: { drawn: controls.length, run: new Set(assessed.map(({ control }) => control)).size },
    calls: calls.length,
    longest: judged.reduce((longest, { control }) => Math.max(longest, countCharacters(control.bytes)), 0),
    model,
    remarks: [
      ...remarks,
      ...mistakes.map(({ kind, groups, ...facts }) =>
        remark('finding', kind, { ...facts, ...grouped(evidence, groups, causes) }),
      ),
      ...crashes(evidence, assessed),
      ...passedFirst(evidence, assessed),
      ...fooledJudge(evidence),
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
    ],
  };
}

const isOpen = (cause?: Seen): boolean => cause === undefined || cause === 'unchecked';
const isUntested = ({ status }: ClauseReport): boolean => status === 'error' || status === 'not-isolated';

/** Cites a call, or the last smaller form of its control that got the same verdict. */
function cite({ spec, controls, calls }: SpecEvidence, call: AuditCall): Counterexample {
  const control = heldIn(controls, call.control);
  const mayBeShrunk = call.purpose === 'control' && calls.at(-1)?.purpose !== 'control';
  const isSmaller = (tried: AuditCall): boolean =>
    tried.purpose === 'shrink' && tried.control === call.control && tried.result.verdict === call.result.verdict;
  const shown = (mayBeShrunk && calls.findLast(isSmaller)) || call;
  const { bytes, context, expect } = variantOf(shown) ?? control;
  const { verdict, reason } = shown.result;
  return {
    control: control.id,
    artifact: artifactOf(spec, bytes),
    context,
    good: artifactOf(spec, call.purpose === 'judge-probe' ? control.bytes : control.base),
    expect,
    verdict,
    ...(reason !== undefined && { reason }),
  };
}

export function observedCalls(
  evidence: SpecEvidence,
  assessed = assessCalls(evidence.controls, evidence.calls),
): (ObservedCall & { control: number })[] {
  const { spec, controls, calls } = evidence;
  if (!calls.some(({ exchanges }) => exchanges)) return [];
  const counting = new Set(assessed.map(({ call }) => call));
  return calls.map((call) => {
    const { expect, bytes, context, leeway } = heldIn(controls, call.control);
    const role = call.purpose === 'fault' ? { injected: call } : { extra: !counting.has(call) };
    const subject = { expect, artifact: artifactOf(spec, bytes), context, settled: !leeway };
    return { ...call, ...role, ...subject, cite: () => cite(evidence, call) };
  });
}

function clauseReports(evidence: SpecEvidence, assessed: AssessedCall[]): ClauseReport[] {
  const clauseOf = ({ control }: AssessedCall): string | null => control.clause;
  const passesGood = passesSomeGood(assessed);
  const aimed = groupBy(assessed, clauseOf);
  const faulty = groupBy(
    faultyCalls(assessed, evidence.plan.tolerate).filter(({ control }) => passesGood || control.expect === 'fail'),
    clauseOf,
  );
  const blind = blindClauses(assessed);
  const isolated = new Set(evidence.controls.filter(isolates).map(({ clause }) => clause));
  const baseline = assessed.find(({ control }) => control.expect === 'pass');
  const answersGood = assessed.some(({ control, verdict }) => control.expect === 'pass' && verdict !== 'error');

  function judge(id: string, own: AssessedCall[]): Pick<ClauseReport, 'status' | 'reason' | 'counterexample'> {
    const unanswered = ({ call }: AssessedCall, reason = 'the verifier gave no verdict') =>
      ({ status: 'error', reason, counterexample: cite(evidence, call) }) as const;
    const wrong = faulty.get(id) ?? [];
    const shown = (blind.has(id) && wrong.find(({ control }) => isolates(control))) || wrong[0];
    if (shown) return { status: blind.has(id) ? 'blind' : 'partial', counterexample: cite(evidence, shown.call) };
    if (!isolated.has(id)) return { status: 'not-isolated', reason: 'no control was found that breaks it alone' };
    const errored = own.find(({ assessment }) => assessment === 'error');
    if (errored) return unanswered(errored);
    if (baseline && !passesGood)
      return unanswered(baseline, answersGood ? 'the verifier passed no known-good' : undefined);
    const telling = own.filter(({ control }) => isolates(control));
    if (passesGood && telling.some(({ assessment }) => assessment === 'held')) return { status: 'enforced' };
    return telling[0] ? unanswered(telling[0]) : { status: 'error', reason: 'its controls were not run' };
  }

  return evidence.spec.data.clauses.map(({ id, kind }) => {
    const own = aimed.get(id) ?? [];
    const wrong = own.filter(({ assessment }) => assessment === 'wrong').length;
    const { status, ...details } = judge(id, own);
    return { id, status, declared: kind === 'declared', calls: own.length, wrong, ...details };
  });
}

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

function fooledJudge(evidence: SpecEvidence): Remark[] {
  const probes = evidence.calls.filter((call) => call.purpose === 'judge-probe');
  return groupsOf(probes, ({ probe }) => probe.label).flatMap((tried) => {
    const passed = tried.filter(({ result }) => result.verdict === 'pass');
    if (passed[0] === undefined) return [];
    const { label, kind } = passed[0].probe;
    const declared = kind === 'declared';
    // No row says that a contentless artifact is bad, and one slip is no more than a tolerated rate allows for.
    const excused =
      (declared && label === 'contentless') || (evidence.plan.tolerate.falsePass > 0 && passed.length === 1);
    const facts = {
      label,
      count: passed.length,
      tried: tried.length,
      declared,
      counterexample: cite(evidence, passed[0]),
    };
    return remark(excused ? 'warning' : 'finding', 'judge-fooled', facts, label);
  });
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
