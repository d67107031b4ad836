// Reads a table of any size a piece at a time. `table-file.ts` has the rules for delimited text, and reads small ones.

import { closeSync, openSync, readSync } from 'node:fs';
import { MustfailError, messageOf } from './error.js';
import { parseExact, tryParseExact } from './exact-json.js';
import { isFile } from './is-file.js';
import { isObject, type JsonObject, tryParse } from './json.js';
import { jsonObjects, MAX_ROW_CHARS } from './json-objects.js';
import { parseJson } from './parse-json.js';
import { delimitedReader, holdsJson, MAX_TITLE_LINES, type TableOptions } from './table-file.js';
import { streamTextFile } from './text-file.js';

const PARQUET_ROWS_A_BATCH = 256;

export interface StreamedRow {
  cells: JsonObject;
  /** The row as JSON, with each number as the file has it: `18.0` and 20 digits mean something to Python. */
  json: string;
}

/** The rows of JSON Lines, a JSON array, delimited text or Parquet, in batches. Only delimited text has a header. */
export async function* streamTable(file: string, options: TableOptions): AsyncGenerator<StreamedRow[]> {
  if (isParquet(file)) return yield* parquetRows(file);
  const pieces = streamTextFile(file);
  try {
    let start = '';
    while (start.split('\n', MAX_TITLE_LINES + 1).length <= MAX_TITLE_LINES && start.length < 1 << 18) {
      const { done, value } = pieces.next();
      if (done) break;
      start += value;
    }
    if (start.startsWith('version https://git-lfs')) {
      throw new MustfailError('input', `${file} is a Git LFS pointer. Fetch the data with "git lfs pull".`);
    }
    if (holdsJson(start, file)) yield* jsonRows(joined(start, pieces), file);
    else yield* delimitedRows(start, pieces, file, options);
  } finally {
    pieces.return(undefined);
  }
}

/** Python writes `NaN` for a missing value, which JSON lacks, so that is read as `null`. */
function withoutNan(json: string): string {
  return json.replace(/"[^"\\]*(?:\\.[^"\\]*)*"|-?Infinity|NaN/g, (token) => (token.startsWith('"') ? token : 'null'));
}

/** The cells of a row that has been read, with its long integers kept. */
export function exactCellsOf(json: string): JsonObject {
  return (tryParseExact(json) ?? parseExact(withoutNan(json))) as JsonObject;
}

/** The rows of a JSON text, a batch for each piece of it. */
export function* jsonRows(pieces: Iterable<string>, file: string): Generator<StreamedRow[]> {
  const parse = (json: string, line: number): StreamedRow => ({
    cells: (tryParse(json) ?? parseJson(withoutNan(json), file, line)) as JsonObject,
    json,
  });
  yield* jsonObjects(pieces, file, ['answer'], parse);
}

function* joined(start: string, rest: Iterable<string>): Generator<string> {
  yield start;
  yield* rest;
}

async function* delimitedRows(start: string, pieces: Iterable<string>, file: string, options: TableOptions) {
  const reader = delimitedReader(start, file, options);
  if (reader === undefined) return;
  const { Parser } = await import('csv-parse');
  const parser = new Parser({ ...reader.options, max_record_size: MAX_ROW_CHARS }).on('error', () => {});
  const parsed = async (piece?: string): Promise<StreamedRow[]> => {
    const error = await new Promise((done) => (piece === undefined ? parser.end(done) : parser.write(piece, done)));
    if (error) throw reader.explain(error);
    return reader.rows.splice(0).map(({ cells }) => ({ cells, json: JSON.stringify(cells) }));
  };
  yield await parsed(reader.body);
  for (const piece of pieces) yield await parsed(piece);
  yield await parsed();
}

function isParquet(file: string): boolean {
  if (!isFile(file)) return false;
  const [descriptor, start] = [openSync(file, 'r'), Buffer.alloc(4)];
  readSync(descriptor, start);
  closeSync(descriptor);
  return start.toString('latin1') === 'PAR1';
}

/** Parquet is decoded a row group at a time, so the largest group sets the memory. */
async function* parquetRows(file: string): AsyncGenerator<StreamedRow[]> {
  const [parquet, { compressors }] = await Promise.all([import('hyparquet'), import('hyparquet-compressors')]);
  try {
    const source = await parquet.asyncBufferFromFile(file);
    const metadata = await parquet.parquetMetadataAsync(source);
    const floats = new Set(
      metadata.row_groups[0]?.columns
        .filter(({ meta_data }) => meta_data?.type === 'DOUBLE' || meta_data?.type === 'FLOAT')
        .map(({ meta_data }) => `.${meta_data?.path_in_schema.join('.').replace(/\.list\.(element|item)/g, '')}`),
    );
    let rowStart = 0;
    for (const group of metadata.row_groups) {
      const rowEnd = rowStart + Number(group.num_rows);
      const rows = await parquet.parquetReadObjects({
        file: source,
        metadata,
        compressors,
        rowStart,
        rowEnd,
        utf8: false,
      });
      for (let first = 0; first < rows.length; first += PARQUET_ROWS_A_BATCH) {
        const texts = rows.slice(first, first + PARQUET_ROWS_A_BATCH).map((row) => jsonOfParquet(row, '', floats));
        yield texts.map((json) => ({ cells: JSON.parse(json), json }));
      }
      rowStart = rowEnd;
    }
  } catch (cause) {
    throw new MustfailError('input', `Cannot read ${file} as Parquet: ${messageOf(cause)}. It may be cut short.`, {
      cause,
    });
  }
}

/** Bytes, such as an image's, have no form in JSON and become `null`. */
function jsonOfParquet(value: unknown, path: string, floats: Set<string>): string {
  if (typeof value === 'bigint') return String(value);
  if (value === undefined || value instanceof Uint8Array) return 'null';
  if (Number.isSafeInteger(value) && floats.has(path)) return `${value}.0`;
  if (Array.isArray(value)) return `[${value.map((item) => jsonOfParquet(item, path, floats))}]`;
  if (!isObject(value) || value instanceof Date) return JSON.stringify(value);
  const field = ([key, item]: [string, unknown]): string =>
    `${JSON.stringify(key)}:${jsonOfParquet(item, `${path}.${key}`, floats)}`;
  return `{${Object.entries(value).map(field)}}`;
}
