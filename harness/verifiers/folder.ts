import { statSync } from 'node:fs';
import { resolve, sep } from 'node:path';
import { MustfailError } from '../base/error.js';
import type { ProcessOptions, VerifierResult } from './types.js';

/** The folder in which a verifier's process runs. */
export function folderOf({ cwd = '.' }: ProcessOptions): string {
  if (statSync(cwd, { throwIfNoEntry: false })?.isDirectory()) return resolve(cwd);
  throw new MustfailError('usage', `The verifier cannot run in ${cwd}: there is no such folder.`);
}

/** A reason goes on receipts and into evidence, which must read the same on any machine and in any run. */
export function withoutPaths(result: VerifierResult, folders: readonly string[]): VerifierResult {
  if (result.reason === undefined) return result;
  const reason = folders.reduce(
    (text, folder) => text.replaceAll(`file://${folder}${sep}`, '').replaceAll(folder + sep, ''),
    result.reason,
  );
  return { ...result, reason };
}
