import type { Assessment } from '../../controls/assess.js';
import { describeLabel } from '../../controls/labels.js';
import type { Control } from '../../controls/types.js';
import type { VerifierResult } from '../../verifiers/types.js';
import type { Mark } from '../page.js';

export const MARK_OF_ASSESSMENT: Record<Assessment, Mark> = {
  held: 'good',
  wrong: 'bad',
  warning: 'unsure',
  error: 'unsure',
};

/** `known-bad for length: one past the maximum`. */
export function controlText({ expect, clause, label }: Control): string {
  const aim = clause === null ? '' : ` for ${clause}`;
  return `${expect === 'pass' ? 'known-good' : 'known-bad'}${aim}: ${describeLabel(label).what}`;
}

/** What a verifier said, all of it its own claim. */
export function claimsOf(result: VerifierResult): Record<string, string | number | undefined> {
  const { verdict, reason, check, assertions, violations } = result;
  const cited = violations?.map(({ clause, span }) => (span === undefined ? clause : `${clause} ("${span}")`));
  return {
    Verdict: verdict,
    Reason: reason,
    'Check named': check && `${check.id} version ${check.version}`,
    Assertions: assertions,
    Violations: cited && (cited.join(', ') || 'none'),
  };
}
