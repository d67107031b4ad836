import { resolve } from 'node:path';
import { MustfailError } from '../base/error.js';
import { isFolder } from '../base/is-file.js';
import { withoutFolders } from '../base/without-folders.js';
import type { ProcessOptions, VerifierResult } from './types.js';

/** The folder in which a verifier's process runs. */
export function folderOf({ cwd = '.' }: ProcessOptions): string {
  if (isFolder(cwd)) return resolve(cwd);
  throw new MustfailError('usage', `The verifier cannot run in ${cwd}: there is no such folder.`);
}

/** A reason goes on receipts and into evidence, which must read the same on any machine and in any run. */
export function withoutPaths(result: VerifierResult, folders: readonly string[]): VerifierResult {
  return result.reason === undefined ? result : { ...result, reason: withoutFolders(result.reason, folders) };
}
