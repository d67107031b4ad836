import {
  closeSync,
  existsSync,
  ftruncateSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  rmdirSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { codeOf, MustfailError, messageOf } from '../harness/base/error.js';
import { tryParse } from '../harness/base/json.js';
import { version } from '../harness/base/package.js';
import { checkStored } from '../harness/base/stored.js';
import type { Exchange, Prices } from './types.js';

export const RECORDING_FILE = 'recording.jsonl';

/** The first line of a recording. Each later line is an exchange. */
interface RecordingHeader {
  format: 1;
  mustfail: string;
  prices: Prices;
}

interface Recording extends RecordingHeader {
  exchanges: Exchange[];
}

export function readRecording(folder: string): Recording {
  const file = folder.endsWith(RECORDING_FILE) ? folder : join(folder, RECORDING_FILE);
  const lines = linesOf(readBytes(file));
  const values = lines.flatMap((line, index) => {
    const [value, place] = [tryParse(line), `${file}:${index + 1}`];
    if (value !== undefined) return [{ value, place }];
    // A recorder that was killed may have left half of its last line. No caller saw the end of that reply.
    if (line.trim() === '' || (index > 0 && index === lines.length - 1)) return [];
    throw new MustfailError('format', `${place} is not JSON. Restore the file, or record again.`);
  });
  const [first, ...rest] = values;
  if (!first) throw new MustfailError('format', `${file} is empty. Record again.`);
  return {
    ...checkStored<RecordingHeader>('recording', first.value, first.place),
    exchanges: rest.map(({ value, place }) => checkStored<Exchange>('exchange', value, place)),
  };
}

function readBytes(file: string): Buffer {
  try {
    return readFileSync(file);
  } catch (cause) {
    const missing = codeOf(cause) === 'ENOENT' || codeOf(cause) === 'ENOTDIR';
    const reason = missing ? 'there is no such file. Give --replay the folder that --out wrote' : messageOf(cause);
    throw new MustfailError('input', `Could not read the recording ${file}: ${reason}.`, { cause });
  }
}

/** Split as bytes, because a long recording is more than one string can hold. */
function linesOf(bytes: Buffer): string[] {
  const decoder = new TextDecoder();
  const lines: string[] = [];
  let start = 0;
  for (let end = bytes.indexOf(10); end !== -1; start = end + 1, end = bytes.indexOf(10, start)) {
    lines.push(decoder.decode(bytes.subarray(start, end)));
  }
  return [...lines, decoder.decode(bytes.subarray(start))];
}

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
