import { MustfailError } from '../../harness/base/error.js';
import type { AttemptOutcome } from '../call.js';
import { MAKERS } from '../endpoint.js';
import { readReply } from '../read.js';
import { delayInBody, isBadKey, isOutOfCredit, meantStatus } from '../refusal.js';
import type { Wire } from '../types.js';
import type { UpstreamAttempt } from './attempt.js';
import type { Target } from './target.js';

const FIRST_BACKOFF_MS = 200;
const MAX_BACKOFF_MS = 10_000;
/** An endpoint that asks for a longer wait has its answer passed to the caller. */
const MAX_WAIT_MS = 300_000;

/** Whether sending the same request again might end otherwise. */
export function isTransient(outcome: AttemptOutcome): boolean {
  const { response, failure } = outcome;
  if (failure) return failure.kind !== 'abandoned' && failure.kind !== 'too_large';
  if (!response || response.headers['x-should-retry'] === 'false' || isOutOfCredit(response)) return false;
  const status = meantStatus(response);
  return [408, 409, 429].includes(status) || (status >= 500 && status !== 501);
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

function askedWaitMs({ response }: AttemptOutcome): number | undefined {
  return response ? (retryAfterMs(response.headers, Date.now()) ?? delayInBody(response.body)) : undefined;
}

/** The wait before the attempt after this one, or `undefined` if there should be none. */
export function backoffMs(outcome: AttemptOutcome, attempt: number): number | undefined {
  if (!isTransient(outcome)) return undefined;
  const asked = askedWaitMs(outcome);
  if (asked !== undefined) return asked > MAX_WAIT_MS ? undefined : asked;
  // Jitter keeps calls that failed together from coming back together. It changes no stored byte.
  return Math.min(MAX_BACKOFF_MS, FIRST_BACKOFF_MS * 2 ** (attempt - 1)) * (0.75 + Math.random() / 2);
}

/** What the endpoint has done for all channels so far. */
export interface Health {
  /** It has answered some call. */
  worked: boolean;
  /** Since the last answer. */
  failedAttempts: number;
  /** Since the last answer, a call has failed all its tries for a cause that might have passed. */
  gaveUp: boolean;
}

/** An endpoint that fails one call in five fails its first six once in 15,000 tries. */
const HOPELESS_AFTER = 6;

export function isHopeless({ worked, failedAttempts }: Health): boolean {
  return !worked && failedAttempts >= HOPELESS_AFTER;
}

/** More than the five attempts of one run can send, so that one request which a server chokes on stops no other. */
const DOWN_AFTER = 30;

/** Whatever its words, an endpoint that outlasts one call's waits and goes on failing will not mend in this command. */
export function isDown({ gaveUp, failedAttempts }: Health): boolean {
  return gaveUp && failedAttempts > DOWN_AFTER;
}

/** The error to stop with, if the last attempt of a call shows that no later call can succeed. */
export function fatalError(
  wire: Wire,
  last: UpstreamAttempt,
  target: Target,
  health: Health,
): MustfailError | undefined {
  const mend = mendOf(last, target, health);
  if (!mend) return undefined;
  const cause = readReply({ wire, ...last.outcome }).error?.replace(/\.$/, '');
  return new MustfailError('endpoint', `The endpoint ${target.origin}${target.path} cannot be used. ${cause}. ${mend}`);
}

function mendOf(
  { outcome, location }: UpstreamAttempt,
  { key, maker, withheld }: Target,
  health: Health,
): string | undefined {
  const status = outcome.response ? meantStatus(outcome.response) : 0;
  if (outcome.failure?.kind === 'unreachable') return 'Check --base-url, and that the server is running.';
  if (isOutOfCredit(outcome.response)) return 'The account is out of credit or quota.';
  const wait = status === 429 ? (askedWaitMs(outcome) ?? 0) : 0;
  if (wait > MAX_WAIT_MS) return `It asks for a wait of ${Math.ceil(wait / 60_000)} minutes. Try again then.`;
  // Once calls have worked, a 403 or a 404 is about one request: a moderated prompt, or another model's name.
  if (isBadKey(outcome.response) || (status === 403 && !health.worked)) {
    const { keyVariable, urlVariable } = MAKERS[maker];
    if (withheld) {
      return `${keyVariable} was not sent, as it may be another provider's. If it is for this server, set ${urlVariable} to the server's address. Otherwise set ${keyVariable} to the server's own key.`;
    }
    return `${key ? 'Check' : 'Set'} ${keyVariable}, in the environment or in .env.`;
  }
  if (status === 404 && !health.worked) return 'Check --model and --base-url.';
  if (status >= 300 && status < 400) {
    return `It redirects to ${location ?? 'another address'}, and a key follows no redirect. Give that as --base-url.`;
  }
  if (isDown(health) && isTransient(outcome)) {
    return `The last ${health.failedAttempts} attempts have all failed. Run the same command again when it answers.`;
  }
  if (!isHopeless(health)) return undefined;
  const allFailed = `All ${health.failedAttempts} attempts so far have failed.`;
  if (outcome.failure?.kind === 'stalled') return `${allFailed} If it is only slow, raise --timeout.`;
  if (status !== 429 && isTransient(outcome)) return `${allFailed} Try again when it is up.`;
  return status < 300 && !outcome.failure ? `${allFailed} Check --model and --base-url.` : undefined;
}
