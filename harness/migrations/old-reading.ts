import { AsyncLocalStorage } from 'node:async_hooks';

const scope = new AsyncLocalStorage<true>();

/**
 * Release 0.1 read the tail of a number that follows a letter, rounded long integers, and took the last of two values
 * for one key. Its evidence has not been edited if it holds under that reading, so it is given a second try.
 */
export async function verifyByEitherReading<T extends { findings: unknown[]; notes: string[] }>(
  verify: (oldReading: boolean) => Promise<T>,
  isOld: () => boolean,
): Promise<T> {
  const corrected = await verify(false);
  if (corrected.findings.length === 0 || !isOld()) return corrected;
  const asRecorded = await scope.run(true, verify, true);
  if (asRecorded.findings.length > 0) return corrected;
  const note =
    'The evidence is as release 0.1 wrote it, but that release misread a number or a repeated key in an artifact. ' +
    'This release would give other results, so make the evidence again before you rely on them.';
  return { ...asRecorded, notes: [...asRecorded.notes, note] };
}

export function isOldReading(): boolean {
  return scope.getStore() === true;
}
