// Reads a table of any size, as it was downloaded, a piece at a time.
import { buffer } from 'node:stream/consumers';
import { findNodeAtLocation } from 'jsonc-parser';
import { MustfailError } from './error.js';
import { isFile } from './is-file.js';
import { arrowRows, parquetRows } from './table/columnar.js';
import { foldName, MAX_ROW_CHARS, pathIn, type TableOptions, tooLong } from './table/columns.js';
import { delimitedReader, MAX_HEADER_CHARS } from './table/delimited.js';
import { shardsOf, unpack } from './table/downloads.js';
import { holdsJson, type JsonRow, jsonRowReader, treeOf, withoutNan } from './table/json-rows.js';
import { failedRead, textReader } from './text-file.js';

const ROWS_A_BATCH = 256;
const [PARQUET, ARROW] = [/^50415231/, /^(4152524f5731|ffffffff)/];

/** In Parquet and Arrow, `line` is the number of the row. */
export interface StreamedRow extends JsonRow {
  file: string;
}

/**
 * The rows of a file, a folder or a glob, in batches. Each file is JSON Lines, JSON, delimited text, Parquet or Arrow, and
 * may be packed with gzip or zstd. Only delimited text has a header, so only there is a missing column refused.
 */
export async function* streamTable(source: string, options: TableOptions): AsyncGenerator<StreamedRow[]> {
  const inOneSpelling = columnSpeller(options);
  for (const file of await shardsOf(source)) {
    try {
      for await (const rows of rowsOfFile(file, options)) yield rows.map((row) => ({ file, ...inOneSpelling(row) }));
    } catch (cause) {
      throw failedRead(file, cause);
    }
  }
}

async function* rowsOfFile(file: string, options: TableOptions): AsyncGenerator<JsonRow[]> {
  const { start, bytes, wasPacked, close } = await unpack(file);
  try {
    if (ARROW.test(start)) yield* batched(arrowRows(await buffer(bytes)), file);
    else if (!PARQUET.test(start)) yield* textRows(bytes, file, options);
    else yield* batched(parquetRows(file, wasPacked || !isFile(file) ? await buffer(bytes) : undefined), file);
  } finally {
    close();
  }
}

async function* batched(groups: AsyncIterable<Iterable<string>>, file: string): AsyncGenerator<JsonRow[]> {
  const rows: JsonRow[] = [];
  let line = 0;
  for await (const group of groups) {
    for (const json of group) {
      if (json.length > MAX_ROW_CHARS) throw tooLong(`${file}:${line + 1}`);
      if (rows.push({ line: ++line, cells: JSON.parse(json), json }) === ROWS_A_BATCH) yield rows.splice(0);
    }
  }
  yield rows;
}

type RowReader = (piece: string, isLast: boolean) => JsonRow[] | Promise<JsonRow[]>;

async function* textRows(bytes: AsyncIterable<Uint8Array>, file: string, options: TableOptions) {
  const decode = textReader(file);
  let read: RowReader | undefined;
  let start = '';
  const take = async (chunk: Uint8Array, isLast: boolean): Promise<JsonRow[]> => {
    if (read) return read(decode(chunk, isLast), isLast);
    start += decode(chunk, isLast);
    if (start.length < MAX_HEADER_CHARS && !isLast) return [];
    if (start.startsWith('version https://git-lfs'))
      throw new MustfailError('input', `${file} is a Git LFS pointer. Fetch the data with "git lfs pull".`);
    const isJson = holdsJson(start, file.replace(/\.(gz|zstd?)$/i, ''));
    read = isJson ? jsonRowReader(file, options) : await delimitedRowReader(start, file, options);
    return read(isJson ? start : '', isLast);
  };
  for await (const chunk of bytes) yield await take(chunk, false);
  yield await take(new Uint8Array(), true);
}

async function delimitedRowReader(start: string, file: string, options: TableOptions): Promise<RowReader> {
  const reader = delimitedReader(start, file, options);
  if (reader === undefined && start.length >= MAX_HEADER_CHARS)
    throw new MustfailError('input', `${file} has no header in its first lines. Remove the blank ones.`);
  if (reader === undefined) return () => [];
  const { Parser } = await import('csv-parse');
  const parser = new Parser(reader.options).on('error', () => {});
  let unread = reader.body;
  return async (piece, isLast) => {
    // The parser takes seconds to reach the limit, so a line is held back until it has ended.
    unread += piece;
    if (unread.length > MAX_ROW_CHARS) throw tooLong(`${file}:${reader.line}`);
    if (!isLast && piece !== '' && !piece.includes('\n')) return [];
    const text = unread;
    unread = '';
    const error =
      (await new Promise((done) => parser.write(text, done))) ??
      (isLast && (await new Promise((done) => parser.end(done))));
    if (error) throw reader.explain(error);
    return reader.rows.splice(0).map((row) => ({ ...row, json: JSON.stringify(row.cells) }));
  };
}

/** Files that were joined may spell one column in two ways. The first spelling then stands for both. */
function columnSpeller({ columns }: TableOptions): (row: JsonRow) => JsonRow {
  const [names, byFolded, paths] = [new Set<string>(), new Map<string, string>(), new Map<string, string[]>()];
  const nested = columns.filter((column) => column.includes('.'));
  return (given) => {
    let row = given;
    for (const name of Object.keys(given.cells)) {
      if (names.has(name)) continue;
      const first = byFolded.get(foldName(name)) ?? name;
      // Two spellings within one row are two columns.
      if (!Object.hasOwn(row.cells, first)) row = renamed(row, [name], first);
      else if (names.add(name) && first === name) byFolded.set(foldName(name), name);
    }
    for (const column of nested) {
      const path = pathIn(row.cells, column) ?? [];
      const first = paths.get(column) ?? path;
      if (path.length === 0 || path.length !== first.length) continue;
      paths.set(column, first);
      for (const [depth, name] of path.entries())
        if (name !== first[depth]) row = renamed(row, [...first.slice(0, depth), name], first[depth] as string);
    }
    return row;
  };
}

function renamed(row: JsonRow, path: string[], name: string): JsonRow {
  const key = findNodeAtLocation(treeOf(row.json), path)?.parent?.children?.[0];
  if (key === undefined) return row;
  const json = row.json.slice(0, key.offset) + JSON.stringify(name) + row.json.slice(key.offset + key.length);
  return { line: row.line, cells: JSON.parse(withoutNan(json)), json };
}
