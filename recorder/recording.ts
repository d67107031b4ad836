import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { MustfailError } from '../harness/base/error.js';
import { jsonText } from '../harness/base/exact-json.js';
import type { JsonObject } from '../harness/base/json.js';
import { version } from '../harness/base/package.js';
import { checkStored } from '../harness/base/stored.js';
import { writeWhole } from '../harness/base/write-file.js';
import { type Folder, type Log, readLog } from '../harness/evidence/folder.js';
import { attemptsByCall, readReply } from './read.js';
import type { Exchange, Prices } from './types.js';

const RECORDING_FILE = 'recording.jsonl';
const FORMAT = 3;

/** The first line of a recording. Each later line is an exchange. */
interface RecordingHeader {
  format: 1 | 2 | 3;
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
    ...checkStored<RecordingHeader>('recording', first.value, first.place, FORMAT),
    exchanges: rest.map(({ value, place }) => checkStored<Exchange>('exchange', value, place)),
  };
}

/**
 * Gives a function that has put an exchange in the folder's recording when it returns. The file begins with the first
 * exchange, so a command that failed to start can be run again on the same folder.
 */
export function recordTo(
  folder: Folder,
  prices: Prices,
  params?: JsonObject,
  begun = false,
): (exchange: Exchange) => void {
  const header: RecordingHeader = { format: FORMAT, mustfail: version, prices, params };
  let log: Log | undefined;
  return (exchange) => {
    log ??= folder.openLog(RECORDING_FILE);
    log.append(...(begun ? [] : [header]), exchange);
    begun = true;
  };
}

/**
 * The attempts of each call that a resumed folder has paid for and got an answer to. Its recording is left with these
 * alone, since a replay would otherwise be given a failure in place of the answer that follows it.
 */
export function keepAnswered(folder: Folder): Exchange[][] {
  const file = join(folder.dir, RECORDING_FILE);
  const [header] = existsSync(file) ? readLog(file) : [];
  if (!header) return [];
  const calls = attemptsByCall(readRecording(folder.dir).exchanges);
  const answered = calls
    .filter((attempts) => !['failed', 'cut_off'].includes(readReply(attempts.at(-1) as Exchange).stop))
    .map((attempts, index) => attempts.map((attempt) => ({ ...attempt, call: index + 1 })));
  if (answered.length < calls.length) folder.setAside([RECORDING_FILE], 'copy');
  const lines = answered.length > 0 ? [header.value, ...answered.flat()] : [];
  writeWhole(file, lines.map((line) => `${jsonText(line)}\n`).join(''));
  return answered;
}
