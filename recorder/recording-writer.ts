import {
  closeSync,
  existsSync,
  ftruncateSync,
  mkdirSync,
  openSync,
  readdirSync,
  rmdirSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { codeOf, MustfailError, messageOf } from '../harness/base/error.js';
import { version } from '../harness/base/package.js';
import { RECORDING_FILE, type RecordingHeader } from './recording.js';
import type { Exchange, Prices } from './types.js';

export interface RecordingWriter {
  /** The exchange is in the file when this returns. If it cannot be, the file is as it was and this throws. */
  append(exchange: Exchange): void;
  /** A recording with no exchange is removed, so that a command that failed to start can be run again. */
  close(): void;
}

export function createRecording(folder: string, prices: Prices): RecordingWriter {
  const file = join(folder, RECORDING_FILE);
  const wasThere = existsSync(folder);
  const descriptor = claim(folder, file);
  let [size, exchanges, closed] = [0, 0, false];

  function write(value: RecordingHeader | Exchange): void {
    const line = Buffer.from(`${JSON.stringify(value)}\n`);
    try {
      writeFileSync(descriptor, line);
    } catch (cause) {
      ftruncateSync(descriptor, size);
      throw writeError(file, cause);
    }
    size += line.length;
  }

  function close(): void {
    if (closed) return;
    closed = true;
    closeSync(descriptor);
    if (exchanges > 0) return;
    rmSync(file, { force: true });
    if (!wasThere && existsSync(folder) && readdirSync(folder).length === 0) rmdirSync(folder);
  }

  try {
    write({ format: 1, mustfail: version, prices });
  } catch (error) {
    close();
    throw error;
  }
  return {
    append(exchange) {
      write(exchange);
      exchanges++;
    },
    close,
  };
}

/** Creating the file is the lock: it fails for the second of two commands, and never appends to an old recording. */
function claim(folder: string, file: string): number {
  try {
    mkdirSync(folder, { recursive: true });
  } catch (cause) {
    throw writeError(file, cause);
  }
  try {
    return openSync(file, 'ax');
  } catch (cause) {
    if (codeOf(cause) !== 'EEXIST') throw writeError(file, cause);
    const problem = `${folder} already holds a recording, finished or still being written by another command`;
    throw new MustfailError('usage', `${problem}. Give another --out, or remove it.`, { cause });
  }
}

function writeError(file: string, cause: unknown): MustfailError {
  const full = ['ENOSPC', 'EDQUOT', 'EFBIG'].includes(codeOf(cause) ?? '');
  const reason = full ? 'the disk is full. The calls before this one are kept; free some space' : messageOf(cause);
  return new MustfailError('environment', `Could not write ${file}: ${reason}.`, { cause });
}
