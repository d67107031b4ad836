import type { AuditReport, Rate } from '../../audit/types.js';
import { canonicalJson } from '../../base/digest.js';
import { groupBy, groupsOf } from '../../base/maps.js';
import { wilson } from '../../base/wilson.js';
import { type Assessment, assess } from '../../controls/assess.js';
import type { Control } from '../../controls/types.js';
import type { Tolerance } from '../../gate/types.js';
import type { Verdict } from '../../verifiers/types.js';
import { type AuditCall, type AuditControl, isolates } from './controls.js';

const LIKE_SIZE = 0.2;

/** A call that counts towards a clause or a rate. Those made to shrink or during a fault do not. */
export interface AssessedCall {
  control: AuditControl;
  call: AuditCall;
  verdict: Verdict;
  assessment: Assessment;
}

export type Calls = [AssessedCall, ...AssessedCall[]];

export function assessCalls(controls: AuditControl[], calls: AuditCall[]): AssessedCall[] {
  const counted = calls
    .filter(({ purpose }) => purpose === 'control')
    .map((call) => ({ control: controls[call.control] as AuditControl, call, verdict: call.result.verdict }));
  const assessments = assess(counted);
  return counted.map((call, index) => ({ ...call, assessment: assessments[index] as Assessment }));
}

/** A cause that was seen, and needs no inquiry. An `unchecked` clause may yet turn out to be part of a wider one. */
export type Seen = 'unchecked' | 'ignored' | 'cached' | 'unsteady' | 'fails-all';

/** The wrong verdicts in one direction on one clause, in groups of one label. The plainest comes first in both. */
export interface Mistake {
  kind: 'false-pass' | 'false-fail';
  clause: string | null;
  groups: { cause?: Seen; calls: Calls }[];
}

export function mistakesOf(assessed: AssessedCall[], tolerate: Tolerance): Mistake[] {
  const blind = blindClauses(assessed);
  const failsAll = !passesSomeGood(assessed);
  const cached = cachesByContext(assessed);
  const followsFromBlindness = ({ control }: AssessedCall): boolean =>
    control.expect === 'fail' && !isolates(control) && control.breaks.every((id) => blind.has(id));
  const allFaulty = faultyCalls(assessed, tolerate);
  const followsFromBase = rejectedForItsBase(allFaulty);
  const subjectOf = ({ control: { expect, clause } }: AssessedCall): Omit<Mistake, 'groups'> =>
    expect === 'fail' ? { kind: 'false-pass', clause } : { kind: 'false-fail', clause: failsAll ? null : clause };
  const causeOf = ({ control: { expect, clause }, call }: AssessedCall): Seen | undefined => {
    if (cached) return 'cached';
    if (expect === 'pass') return failsAll ? 'fails-all' : undefined;
    if (call.result.violations?.some((violation) => violation.clause === clause)) return 'ignored';
    return blind.has(clause) ? 'unchecked' : undefined;
  };
  const kindOf = (one: AssessedCall): string =>
    JSON.stringify([one.control.label, causeOf(one) ? null : one.control.parts]);
  const faulty = allFaulty.filter((one) => !followsFromBlindness(one) && !followsFromBase(one));
  return groupsOf(faulty, (one) => JSON.stringify(subjectOf(one))).map((alike) => ({
    ...subjectOf(alike[0]),
    groups: groupsOf(alike, kindOf).map((calls) => ({ cause: causeOf(calls[0]), calls })),
  }));
}

/** What was made from an example that the verifier wrongly rejects is rejected for the example's sake, not for the change. */
export function rejectedForItsBase(assessed: AssessedCall[]): (call: AssessedCall) => boolean {
  const keyOf = ({ base, context }: AuditControl): string => canonicalJson([base, context]);
  const isBase = ({ control }: AssessedCall): boolean => control.expect === 'pass' && control.bytes === control.base;
  const rejected = new Set(assessed.filter((one) => isWrong(one) && isBase(one)).map(({ control }) => keyOf(control)));
  return (one) => rejected.size > 0 && one.verdict !== 'pass' && !isBase(one) && rejected.has(keyOf(one.control));
}

const isWrong = ({ assessment }: AssessedCall): boolean => assessment === 'wrong';
const isHeld = ({ assessment }: AssessedCall): boolean => assessment === 'held';

/** The clauses of which the verifier passed a violation, and rejected none that it had no other cause to reject. */
export function blindClauses(assessed: AssessedCall[]): Set<string | null> {
  const rejectedGood = assessed.filter(
    ({ control, verdict }) => control.kind === 'probe' && control.expect === 'pass' && verdict !== 'pass',
  );
  // A limit on length that is tighter than the spec's rejects the long probes of every other clause too.
  const rejectedForSize = ({ clause, bytes }: Control): boolean =>
    rejectedGood.some(
      ({ control }) => control.clause !== clause && Math.abs(control.bytes.length / bytes.length - 1) < LIKE_SIZE,
    );
  const hasOtherCause = ({ control }: AssessedCall): boolean =>
    control.kind === 'probe' && (control.leeway === 'malformed' || rejectedForSize(control));
  const isBlind = (group: AssessedCall[]): boolean => {
    const telling = group.every(hasOtherCause) ? group : group.filter((one) => !hasOtherCause(one));
    return telling.some(isWrong) && !telling.some(isHeld);
  };
  const byClause = groupBy(
    assessed.filter(({ control }) => isolates(control)),
    ({ control }) => control.clause,
  );
  return new Set([...byClause].filter(([, group]) => isBlind(group)).map(([clause]) => clause));
}

/**
 * The calls on ordinary known-bads, if every one of them crashed and no known-good did. An answer that another verdict
 * mode would have read is no crash.
 */
export function crashesOnBad(assessed: AssessedCall[]): AssessedCall[] {
  const ordinary = assessed.filter(({ control }) => control.kind !== 'probe' && control.leeway === undefined);
  const crashed = ({ verdict, call }: AssessedCall): boolean => verdict === 'error' && !call.result.readableAs;
  const always = ordinary.every((one) => (one.control.expect === 'fail' ? crashed(one) : one.verdict !== 'error'));
  return always ? ordinary.filter(crashed) : [];
}

export function passesSomeGood(assessed: AssessedCall[]): boolean {
  return assessed.some(({ control, verdict }) => control.expect === 'pass' && verdict === 'pass');
}

/** The wrong calls that no tolerance excuses, the plainest first. None excuses a blind clause, or passing nothing. */
export function faultyCalls(assessed: AssessedCall[], tolerate: Tolerance): AssessedCall[] {
  const { falsePass, falseFail } = ratesOf(assessed, tolerate);
  const blind = blindClauses(assessed);
  const goodExcused = isTolerated(falseFail) && passesSomeGood(assessed);
  const isExcused = ({ control }: AssessedCall): boolean =>
    control.expect === 'pass' ? goodExcused : isTolerated(falsePass) && !blind.has(control.clause);
  const probe = ({ control }: AssessedCall): number => Number(control.kind === 'probe');
  return assessed
    .filter((one) => isWrong(one) && !isExcused(one))
    .sort((a, b) => probe(a) - probe(b) || a.control.bytes.length - b.control.bytes.length);
}

/** Whether the verdict followed the context alone, in enough mixed groups that chance is an unlikely cause. */
function cachesByContext(assessed: AssessedCall[]): boolean {
  const groups = groupsOf(assessed, ({ control }) => canonicalJson(control.context));
  const differ = (group: AssessedCall[], by: (one: AssessedCall) => string): boolean => new Set(group.map(by)).size > 1;
  const mixed = groups.filter((group) => group.length > 2 && differ(group, ({ control }) => control.expect));
  return (
    mixed.length > 1 &&
    differ(assessed, ({ verdict }) => verdict) &&
    groups.every((group) => !isWrong(group[0]) && !differ(group, ({ verdict }) => verdict))
  );
}

/** Errors stay in the denominator. Disagreements that a reasonable verifier may have stay out of it. */
export function ratesOf(assessed: AssessedCall[], tolerate: Tolerance): AuditReport['rates'] {
  const rateOf = (expect: 'pass' | 'fail', tolerated: number): Rate => {
    const counted = assessed.filter(
      ({ control, assessment }) => control.expect === expect && control.leeway !== 'open' && assessment !== 'warning',
    );
    const wrong = counted.filter(isWrong).length;
    const errors = counted.filter(({ assessment }) => assessment === 'error').length;
    return { wrong, errors, calls: counted.length, interval: wilson(wrong, counted.length), tolerated };
  };
  return { falsePass: rateOf('fail', tolerate.falsePass), falseFail: rateOf('pass', tolerate.falseFail) };
}

export function isTolerated({ wrong, calls, tolerated }: Rate): boolean {
  return wrong === 0 || wrong / calls <= tolerated;
}
