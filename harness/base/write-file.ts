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
    const full = codeOf(cause) === 'ENOSPC' || codeOf(cause) === 'EDQUOT';
    const reason = full ? 'the disk is full. Free some space and run the same command again' : messageOf(cause);
    throw new MustfailError('environment', `Could not write ${file}: ${reason}.`, { cause });
  }
}
