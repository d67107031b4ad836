// The samples in one of Inspect's `.eval` files, which is a zip with a JSON file for each.
import { buffer } from 'node:stream/consumers';
import { decompress } from 'fzstd';
import yauzl from 'yauzl';
import { MustfailError, messageOf } from '../../../base/error.js';
import { type JsonObject, tryParse } from '../../../base/json.js';
import { type JsonRow, withoutNan } from '../../../base/table/json-rows.js';

const SAMPLE = /^samples\/.+\.json$/s;
const ZSTD = 93;
const MAX_SAMPLE_MB = 256;

export async function* samplesIn(file: string): AsyncGenerator<JsonRow[]> {
  try {
    // A sample that was run again is added under the same name, and the last of them stands.
    const latest = new Map<string, number>();
    for await (const [entry] of entriesOf(file)) latest.set(entry.fileName, entry.relativeOffsetOfLocalHeader);
    let line = 0;
    for await (const [entry, zip] of entriesOf(file)) {
      if (latest.get(entry.fileName) !== entry.relativeOffsetOfLocalHeader) continue;
      if (entry.uncompressedSize > MAX_SAMPLE_MB * 2 ** 20)
        throw new Error(`${entry.fileName} is over the limit of ${MAX_SAMPLE_MB} MB`);
      const isZstd = entry.compressionMethod === ZSTD;
      const bytes = await buffer(await zip.openReadStreamPromise(entry, isZstd ? { decodeFileData: false } : {}));
      const json = new TextDecoder().decode(isZstd ? decompress(bytes) : bytes);
      yield [{ line: ++line, json, cells: (tryParse(json) ?? JSON.parse(withoutNan(json))) as JsonObject }];
    }
  } catch (cause) {
    const problem = messageOf(cause).replace(/\.?$/, '.');
    const message = `${file} cannot be read as a log of Inspect's: ${problem} Check that its run has ended.`;
    throw new MustfailError('input', message, { cause });
  }
}

async function* entriesOf(file: string): AsyncGenerator<[yauzl.Entry, yauzl.ZipFile]> {
  const zip = await yauzl.openPromise(file);
  for await (const entry of zip.eachEntry()) if (SAMPLE.test(entry.fileName)) yield [entry, zip];
}
