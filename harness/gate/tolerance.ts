// The statistics of a gate. docs/gate.md states these tests and their error rates, and tolerance.test.ts derives them.
import { isObject } from '../base/json.js';
import { checkOptionNames, checkUsage } from '../base/usage.js';
import type { Control } from '../controls/types.js';
import type { Tolerance } from './types.js';

/** The odds at which the follow-ups to a wrong verdict end. */
export const ODDS = { refuse: 1000, excuse: 1 / 100 };
/** A test that is undecided after this many controls refuses. */
export const MOST_FOLLOW_UPS = 200;
/** The odds at which the counts across verifications show a rate above the tolerated one. */
export const DRIFT_ODDS = 10_000;

/** Reads the option `tolerate` of a gate or an audit. A rate that it leaves out is that of `otherwise`, or none. */
export function toleranceOf(tolerate?: Partial<Tolerance>, otherwise: Partial<Tolerance> = {}): Tolerance {
  const given = tolerate ?? {};
  checkUsage(isObject(given as unknown), 'tolerate must be { falsePass, falseFail }, such as 0.05 each.');
  checkOptionNames('tolerated rate', given, ['falsePass', 'falseFail']);
  const { falsePass = otherwise.falsePass ?? 0, falseFail = otherwise.falseFail ?? 0 } = given;
  checkUsage(
    [falsePass, falseFail].every((rate) => typeof rate === 'number' && rate >= 0 && rate < 1),
    'A tolerated rate must be a share from 0 up to, but not including, 1. For 5%, give 0.05.',
  );
  return { falsePass, falseFail };
}

export function toleratedOn({ expect }: Pick<Control, 'expect'>, { falsePass, falseFail }: Tolerance): number {
  return expect === 'fail' ? falsePass : falseFail;
}

/**
 * One step of Wald's sequential probability ratio test. The odds are those of a broken verifier, whose rate is halfway
 * between the tolerated one and always, against one that errs at the tolerated rate. With no tolerance, one wrong
 * verdict makes them infinite.
 */
export function oddsAfter(odds: number, wrong: boolean, tolerated: number): number {
  return odds * likelihoodRatio(wrong, tolerated, (1 + tolerated) / 2);
}

/** One step of Page's cumulative sum, for twice the tolerated rate. It stays at 1 or more, so a good past hides nothing. */
export function driftAfter(odds: number, wrong: boolean, tolerated: number): number {
  return Math.max(1, odds * likelihoodRatio(wrong, tolerated, Math.min(2 * tolerated, (1 + tolerated) / 2)));
}

function likelihoodRatio(wrong: boolean, sound: number, broken: number): number {
  return wrong ? broken / sound : (1 - broken) / (1 - sound);
}

/** A blind verifier that errs can reject a known-bad by accident. This many catches take luck of under 1 in 200. */
export function catchesToTrust({ falsePass, falseFail }: Tolerance): number {
  const accident = Math.max(falsePass, falseFail);
  return accident === 0 ? 1 : Math.min(20, Math.max(2, Math.ceil(Math.log(1 / 200) / Math.log(accident))));
}

/** How many fresh controls reopen a gate. Each failed attempt asks for more, so that trying often is no way through. */
export function controlsToReopen(failedAttempts: number): number {
  return Math.min(24 + 4 * failedAttempts, 64);
}
