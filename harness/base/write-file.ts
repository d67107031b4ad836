import { mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { codeOf, MustfailError, messageOf } from './error.js';

export const PARTIAL_SUFFIX = '.partial';

/** Puts a file in place whole or not at all, making its folder if need be. */
export function writeWhole(file: string, content: string): void {
  const partial = `${file}.${process.pid}${PARTIAL_SUFFIX}`;
  let folderExists = false;
  try {
    mkdirSync(dirname(file), { recursive: true });
    folderExists = true;
    writeFileSync(partial, content);
    renameSync(partial, file);
  } catch (cause) {
    if (folderExists) rmSync(partial, { force: true });
    throw writeError(file, cause);
  }
}

/** `mend` says what to do if the disk is full. */
export function writeError(
  place: string,
  cause: unknown,
  mend = 'Free some space and run the same command again',
): MustfailError {
  const full = ['ENOSPC', 'EDQUOT', 'EFBIG'].includes(codeOf(cause) ?? '');
  const reason = full ? `the disk is full. ${mend}` : messageOf(cause);
  return new MustfailError('environment', `Could not write ${place}: ${reason}.`, { cause });
}
