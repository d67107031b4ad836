import type { Outcome } from '../call.js';

const FIRST_BACKOFF_MS = 200;
const MAX_BACKOFF_MS = 10_000;
/** An endpoint that asks for a longer wait has its answer passed to the caller. */
const MAX_WAIT_MS = 300_000;

export function isOutOfCredit({ response }: Outcome): boolean {
  return response?.status === 402 || (response?.status === 429 && response.body.includes('insufficient_quota'));
}

/** Whether sending the same request again might end otherwise. */
export function isTransient(outcome: Outcome): boolean {
  const { response, failure } = outcome;
  if (failure) return failure.kind !== 'abandoned' && failure.kind !== 'too_large';
  if (!response || response.headers['x-should-retry'] === 'false' || isOutOfCredit(outcome)) return false;
  return [408, 409, 429].includes(response.status) || (response.status >= 500 && response.status !== 501);
}

/** How long the endpoint asked us to wait: in milliseconds, in seconds or until a date. */
export function retryAfterMs(headers: Record<string, string>, now: number): number | undefined {
  const [milliseconds, after] = [headers['retry-after-ms'], headers['retry-after']];
  const numeric = /^\d+(\.\d+)?$/;
  if (milliseconds && numeric.test(milliseconds)) return Number(milliseconds);
  if (!after) return undefined;
  const wait = numeric.test(after) ? Number(after) * 1000 : Date.parse(after) - now;
  return Number.isNaN(wait) ? undefined : Math.max(0, wait);
}

/** The wait before the attempt after this one, or `undefined` if there should be none. */
export function backoffMs(outcome: Outcome, attempt: number): number | undefined {
  if (!isTransient(outcome)) return undefined;
  const asked = retryAfterMs(outcome.response?.headers ?? {}, Date.now());
  if (asked !== undefined) return asked > MAX_WAIT_MS ? undefined : asked;
  // Jitter keeps calls that failed together from coming back together. It changes no stored byte.
  return Math.min(MAX_BACKOFF_MS, FIRST_BACKOFF_MS * 2 ** (attempt - 1)) * (0.75 + Math.random() / 2);
}
