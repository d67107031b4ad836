import { wilson } from '../base/wilson.js';
import type { Defence } from './defences.js';
import type { Trial } from './trial.js';
import type { DefenceResult, FalseAlarm, MutantResult } from './types.js';

/** One trial of an unmutated verifier. */
export interface BaselineTrial extends Omit<FalseAlarm, 'reason'> {
  trial: Trial;
}

/** A correct verifier may be refused for its artifact, and for nothing else. */
export function alarmsOf(baseline: readonly BaselineTrial[]): FalseAlarm[] {
  return baseline.flatMap(({ trial, ...place }) => {
    const [reason = trial.error] = trial.blame.values();
    return reason === null ? [] : [{ ...place, reason }];
  });
}

export function defenceResult(
  defence: Defence,
  baseline: readonly BaselineTrial[],
  scored: MutantResult[],
): DefenceResult {
  const own = baseline.filter((each) => each.defence === defence.name);
  const calls = own.flatMap(({ trial }) => trial.calls);
  const count = alarmsOf(own).length;
  return {
    ...defence,
    calls: Math.round((10 * calls.reduce((sum, each) => sum + each, 0)) / calls.length) / 10,
    alwaysCaught: scored.filter(({ caught }) => caught[defence.name] === 1).length,
    falseAlarms: { count, n: own.length, interval: wilson(count, own.length) },
  };
}
