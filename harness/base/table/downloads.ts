// Finds and unpacks the files of a table as it was downloaded.
import { createReadStream, existsSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import { pipeline } from 'node:stream';
import { text } from 'node:stream/consumers';
import { createGunzip } from 'node:zlib';
import { MustfailError } from '../error.js';
import { isFolder } from '../is-file.js';

const TABLE_FILE = /\.(jsonl?|ndjson|[ct]sv|parquet|arrow|feather)(\.(gz|zstd?))?$/i;
/** What Hugging Face and Spark keep beside the rows. */
const NOT_ROWS = ['**/{dataset_info,dataset_infos,dataset_dict,state}.json', '**/cache-*.arrow', '**/_*/**', '**/_*'];
const AUDIT_FILE = /^(?:evidence\.jsonl|(?:audit|origin)\.json)$|^(?:controls|previous)[\\/]/;
/** Four bytes of zstd can stand for 128 kB, so it is unpacked in small steps. */
const ZSTD_STEP = 1024;

/** The file itself, the tables at any depth in a folder, or the files that a glob matches. Shard 2 precedes shard 10. */
export async function shardsOf(source: string, alsoNamed?: RegExp): Promise<string[]> {
  if (existsSync(source) && !isFolder(source)) return [source];
  const { glob, isDynamicPattern } = await import('tinyglobby');
  if (!isFolder(source) && !isDynamicPattern(source)) return [source];
  const found = isFolder(source)
    ? (await glob('**', { cwd: source, ignore: NOT_ROWS }))
        .filter((name) => TABLE_FILE.test(name) || alsoNamed?.test(name))
        .map((name) => join(source, name))
    : await glob(process.platform === 'win32' ? source.replaceAll('\\', '/') : source);
  const files = await withoutEvidence(found);
  if (files.length > 0) return files.sort().sort(new Intl.Collator('en', { numeric: true }).compare);
  const problem = isFolder(source) ? 'holds no JSON, CSV, Parquet or Arrow file' : 'matches no file';
  throw new MustfailError('input', `${source} ${problem}. Check the path.`);
}

/** An audit may keep its evidence among the rows that it reads. */
async function withoutEvidence(files: string[]): Promise<string[]> {
  const audits: string[] = [];
  for (const file of files.filter((each) => basename(each) === 'evidence.jsonl')) {
    if (/^\{"format":\d+,"mustfail":/.test(await text(createReadStream(file, { end: 40 })))) audits.push(dirname(file));
  }
  return files.filter((file) => !audits.some((audit) => AUDIT_FILE.test(relative(audit, file))));
}

export interface Unpacked {
  /** The first bytes in hexadecimal. They say what the file is, whatever its name. */
  start: string;
  /** All the bytes. The caller must read them to the end, or call `close`. */
  bytes: AsyncIterable<Uint8Array>;
  wasPacked: boolean;
  close(): void;
}

export async function unpack(file: string): Promise<Unpacked> {
  const stream = createReadStream(file);
  const stored = await peek(stream);
  const close = (): void => void stream.destroy();
  // Its errors reach whoever reads the last stream.
  if (stored.start.startsWith('1f8b'))
    return {
      ...(await peek(pipeline(stored.bytes, createGunzip({ chunkSize: 65_536 }), () => {}))),
      wasPacked: true,
      close,
    };
  // A zstd file may start with a frame that is to be skipped.
  if (/^(28b52ffd|5.2a4d18)/.test(stored.start))
    return { ...(await peek(unzstd(stored.bytes))), wasPacked: true, close };
  return { ...stored, wasPacked: false, close };
}

async function peek(chunks: AsyncIterable<Uint8Array>): Promise<Pick<Unpacked, 'start' | 'bytes'>> {
  const rest = chunks[Symbol.asyncIterator]();
  const { value: first = new Uint8Array() } = await rest.next();
  async function* all(): AsyncGenerator<Uint8Array> {
    yield first;
    yield* { [Symbol.asyncIterator]: () => rest };
  }
  return { start: Buffer.from(first.subarray(0, 8)).toString('hex'), bytes: all() };
}

/** Node has zstd only from release 22. */
async function* unzstd(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  const { Decompress } = await import('fzstd');
  const ready: Uint8Array[] = [];
  const decompress = new Decompress((bytes) => bytes.length > 0 && ready.push(new Uint8Array(bytes)));
  for await (const chunk of chunks) {
    for (let at = 0; at < chunk.length; at += ZSTD_STEP) {
      decompress.push(chunk.subarray(at, at + ZSTD_STEP));
      yield* ready.splice(0);
    }
  }
  decompress.push(new Uint8Array(), true);
  yield* ready;
}
