import { mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { codeOf, MustfailError } from '../base/error.js';
import { isFolder } from '../base/is-file.js';
import { writeError } from '../base/write-file.js';

const WRITING_MS = 100;

/** Keeps other commands out of a folder until the returned function is called. A dead command's lock is taken over. */
export function lockFolder(dir: string): () => void {
  const file = join(dir, 'lock');
  if (!tryLock(dir, file)) {
    const owner = isFolder(file) ? 'a folder' : readFileSync(file, 'utf8');
    if (!/^(\d+@[^\s@]*)?$/.test(owner)) {
      throw new MustfailError('usage', `${file} is not mustfail's, which needs that name. Give --out another folder.`);
    }
    const [pid = '', host] = owner.split('@');
    // An empty lock is one that is being written this instant, or one whose command died doing so.
    const dead =
      host === undefined
        ? Date.now() - statSync(file).mtimeMs > WRITING_MS
        : host === hostname() && !isAlive(Number(pid));
    if (dead) rmSync(file, { force: true });
    if (!tryLock(dir, file)) {
      throw new MustfailError(
        'usage',
        `${dir} is in use by another command (process ${pid}). Wait for it or give another --out. If it is gone, delete ${file}.`,
      );
    }
  }
  return () => rmSync(file, { force: true });
}

function tryLock(dir: string, file: string): boolean {
  let folderExists = false;
  try {
    mkdirSync(dir, { recursive: true });
    folderExists = true;
    writeFileSync(file, `${process.pid}@${hostname()}`, { flag: 'wx' });
    return true;
  } catch (cause) {
    if (folderExists && codeOf(cause) === 'EEXIST') return false;
    throw writeError(`to ${dir}`, cause);
  }
}

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === 'EPERM';
  }
}
