import type { Trace } from './types.js';

function sentBytes({ events }: Trace): boolean {
  return events.some(({ type }) => type === 'sent');
}

/** Only a failure of the infrastructure is tried again, and never once bytes have gone out. */
export function needsRetry(attempts: readonly Trace[]): boolean {
  const last = attempts.at(-1);
  return last === undefined || (last.end.infrastructure === true && !attempts.some(sentBytes));
}

/** The attempt that stands for its run. No later attempt can take back what an earlier one sent. */
export function countedAttempt(attempts: readonly Trace[]): Trace | undefined {
  return attempts.find(sentBytes) ?? attempts.at(-1);
}
