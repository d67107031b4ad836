import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { MustfailError } from '../harness/base/error.js';
import type { JsonObject } from '../harness/base/json.js';
import { version } from '../harness/base/package.js';
import { checkStored } from '../harness/base/stored.js';
import { type Folder, type Log, readLog } from '../harness/evidence/folder.js';
import type { Exchange, Prices } from './types.js';

const RECORDING_FILE = 'recording.jsonl';

/** The first line of a recording. Each later line is an exchange. */
interface RecordingHeader {
  format: 1 | 2;
  mustfail: string;
  prices: Prices;
  params?: JsonObject;
}

interface Recording extends RecordingHeader {
  exchanges: Exchange[];
}

export function readRecording(folder: string, onTorn?: () => void): Recording {
  const file = folder.endsWith(RECORDING_FILE) ? folder : join(folder, RECORDING_FILE);
  if (!existsSync(file)) {
    throw new MustfailError(
      'input',
      `Could not read the recording ${file}: there is no such file. Give --replay the folder that --out wrote.`,
    );
  }
  const [first, ...rest] = readLog(file, onTorn);
  if (!first) throw new MustfailError('format', `${file} is empty. Record again.`);
  return {
    ...checkStored<RecordingHeader>('recording', first.value, first.place, 2),
    exchanges: rest.map(({ value, place }) => checkStored<Exchange>('exchange', value, place)),
  };
}

/**
 * Gives a function that has put an exchange in the folder's recording when it returns. The file begins with the first
 * exchange, so a command that failed to start can be run again on the same folder.
 */
export function recordTo(folder: Folder, prices: Prices, params?: JsonObject): (exchange: Exchange) => void {
  const header: RecordingHeader = { format: 2, mustfail: version, prices, params };
  let log: Log | undefined;
  let begun = false;
  return (exchange) => {
    log ??= folder.openLog(RECORDING_FILE);
    log.append(...(begun ? [] : [header]), exchange);
    begun = true;
  };
}
