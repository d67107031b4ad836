// No digest shows that a service has been deployed anew, so its stored answers are trusted only as far as it repeats them.
import { jsonText } from '../base/exact-json.js';
import type { AnyInput } from './request.js';

/** A change that few controls meet can slip past a sample, so stored answers also expire. */
export const SERVICE_ANSWERS_LAST_MS = 3_600_000;

/** The answers that an unfinished audit had stored are not those that its service gives now. */
export class ServiceChanged extends Error {}

export function asksService({ url, command }: AnyInput): boolean {
  return url !== undefined || /\b(?:curl|wget)\b|:\/\//.test(command ?? '');
}

/** Steps 0, 1, 2, 3, 4, 6, 8, 12 and so on: two in each doubling, so that a long audit repeats little. */
export function isAskedAgain(step: number): boolean {
  return /^1?[01]0*$/.test(step.toString(2));
}

/** A service's own words may hold a time or the id of a request. */
export function answersAlike(stored: object, now: object): boolean {
  const verdictsOf = (line: object): string =>
    JSON.stringify(JSON.parse(jsonText(line)), (key, value) => (['reason', 'error'].includes(key) ? undefined : value));
  return verdictsOf(stored) === verdictsOf(now);
}
