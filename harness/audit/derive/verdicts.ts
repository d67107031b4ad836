import { canonicalJson } from '../../base/digest.js';
import { describeLabel } from '../../controls/labels.js';
import type { Control } from '../../controls/types.js';
import { isolates } from '../schedule.js';
import type { Finding, Tolerance } from '../types.js';
import { groupBy, type Outcome } from './outcomes.js';
import { isTolerated, ratesOf } from './rates.js';

/** A finding about wrong verdicts, with the outcome that shows it best. */
export interface Mistake extends Omit<Finding, 'counterexample'> {
  outcome: Outcome;
}

const LIKE_SIZE = 0.2;
const UNCHECKED = 'The clause is not checked, or its result does not reach the verdict.';
const IGNORED = 'It reports a violation and passes all the same: what it finds does not reach the verdict.';
const CACHED = 'It answers from an earlier call: under each context, it repeated its first verdict.';
const FAILS_ALL = {
  kind: 'false-fail',
  clause: null,
  summary: 'passed no known-good artifact',
  fault: 'It always fails, is inverted, or has a rule that the examples break.',
} as const;

const isWrong = ({ assessment }: Outcome): boolean => assessment === 'wrong';
const isHeld = ({ assessment }: Outcome): boolean => assessment === 'held';

/** The clauses of which the verifier passed a violation, and rejected none that it had no other cause to reject. */
export function blindClauses(outcomes: Outcome[]): Set<string | null> {
  const rejectedGood = outcomes.filter(
    ({ control, verdict }) => control.kind === 'probe' && control.expect === 'pass' && verdict !== 'pass',
  );
  // A limit on length that is tighter than the spec's rejects the long probes of every other clause too.
  const rejectedForSize = ({ clause, bytes }: Control): boolean =>
    rejectedGood.some(
      ({ control }) => control.clause !== clause && Math.abs(control.bytes.length / bytes.length - 1) < LIKE_SIZE,
    );
  const hasOtherCause = ({ control }: Outcome): boolean =>
    control.kind === 'probe' && (control.leeway === 'malformed' || rejectedForSize(control));
  const isBlind = (group: Outcome[]): boolean => {
    const telling = group.every(hasOtherCause) ? group : group.filter((outcome) => !hasOtherCause(outcome));
    return telling.some(isWrong) && !telling.some(isHeld);
  };
  const byClause = groupBy(
    outcomes.filter(({ control }) => isolates(control)),
    ({ control }) => control.clause,
  );
  return new Set([...byClause].filter(([, group]) => isBlind(group)).map(([clause]) => clause));
}

export function passesSomeGood(outcomes: Outcome[]): boolean {
  return outcomes.some(({ control, verdict }) => control.expect === 'pass' && verdict === 'pass');
}

/** The wrong outcomes that no tolerance excuses, the plainest first. None excuses a blind clause, or passing nothing. */
export function faultyOutcomes(outcomes: Outcome[], tolerate: Tolerance): Outcome[] {
  const { falsePass, falseFail } = ratesOf(outcomes, tolerate);
  const blind = blindClauses(outcomes);
  const goodExcused = isTolerated(falseFail) && passesSomeGood(outcomes);
  const isExcused = ({ control }: Outcome): boolean =>
    control.expect === 'pass' ? goodExcused : isTolerated(falsePass) && !blind.has(control.clause);
  const probe = ({ control }: Outcome): number => Number(control.kind === 'probe');
  return outcomes
    .filter((outcome) => isWrong(outcome) && !isExcused(outcome))
    .sort((a, b) => probe(a) - probe(b) || a.control.bytes.length - b.control.bytes.length);
}

/** Whether the verdict followed the context alone, in enough mixed groups that chance is an unlikely cause. */
function cachesByContext(outcomes: Outcome[]): boolean {
  const groups = [...groupBy(outcomes, ({ control }) => canonicalJson(control.context)).values()];
  const differ = (group: Outcome[], by: (outcome: Outcome) => string): boolean => new Set(group.map(by)).size > 1;
  const mixed = groups.filter((group) => group.length > 2 && differ(group, ({ control }) => control.expect));
  return (
    mixed.length > 1 &&
    differ(outcomes, ({ verdict }) => verdict) &&
    groups.every((group) => !isWrong(group[0]) && !differ(group, ({ verdict }) => verdict))
  );
}

/** One mistake for each clause that is blind, and one for each clause and likely fault otherwise. */
export function mistakesOf(outcomes: Outcome[], tolerate: Tolerance): Mistake[] {
  const blind = blindClauses(outcomes);
  const failsAll = !passesSomeGood(outcomes);
  const cached = cachesByContext(outcomes);
  const followsFromBlindness = ({ control }: Outcome): boolean =>
    control.expect === 'fail' && !isolates(control) && control.breaks.every((id) => blind.has(id));
  const mistakeOf = (outcome: Outcome): Mistake => {
    const { expect, clause, label } = outcome.control;
    const { what, fault } = describeLabel(label);
    if (expect === 'fail') {
      const summary = `passed a known-bad artifact: ${what}`;
      const ignored = outcome.call.result.violations?.some((violation) => violation.clause === clause);
      const likely = ignored ? IGNORED : blind.has(clause) ? UNCHECKED : fault;
      return { kind: 'false-pass', clause, summary, fault: likely, outcome };
    }
    const summary = `rejected a known-good artifact: ${what}`;
    return failsAll ? { ...FAILS_ALL, outcome } : { kind: 'false-fail', clause, summary, fault, outcome };
  };
  const mistakes = faultyOutcomes(outcomes, tolerate)
    .filter((outcome) => !followsFromBlindness(outcome))
    .map(mistakeOf)
    .map((mistake) => (cached ? { ...mistake, fault: CACHED } : mistake));
  const alike = groupBy(mistakes, ({ kind, clause, fault }) => JSON.stringify([kind, clause, fault]));
  return [...alike.values()].map(([plainest]) => plainest);
}
