import { wilson } from '../../base/wilson.js';
import type { AuditReport, Rate, Tolerance } from '../types.js';
import type { Outcome } from './outcomes.js';

/** Errors stay in the denominator. Disagreements that a reasonable verifier may have stay out of it. */
export function ratesOf(outcomes: Outcome[], tolerate: Tolerance): AuditReport['rates'] {
  const rateOf = (expect: 'pass' | 'fail', tolerated: number): Rate => {
    const counted = outcomes.filter(
      ({ control, assessment }) => control.expect === expect && control.leeway !== 'open' && assessment !== 'warning',
    );
    const wrong = counted.filter(({ assessment }) => assessment === 'wrong').length;
    const errors = counted.filter(({ assessment }) => assessment === 'error').length;
    return { wrong, errors, calls: counted.length, interval: wilson(wrong, counted.length), tolerated };
  };
  return { falsePass: rateOf('fail', tolerate.falsePass), falseFail: rateOf('pass', tolerate.falseFail) };
}

export function isTolerated({ wrong, calls, tolerated }: Rate): boolean {
  return wrong === 0 || wrong / calls <= tolerated;
}

export function percent(share: number): string {
  return `${Number((share * 100).toFixed(1))}%`;
}
