import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { codeOf, MustfailError, messageOf } from '../harness/base/error.js';
import { tryParse } from '../harness/base/json.js';
import { checkStored } from '../harness/base/stored.js';
import type { Exchange, Prices } from './types.js';

export const RECORDING_FILE = 'recording.jsonl';

/** The first line of a recording. Each later line is an exchange. */
export interface RecordingHeader {
  format: 1;
  mustfail: string;
  prices: Prices;
}

export interface Recording extends RecordingHeader {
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
