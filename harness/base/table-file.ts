import { CsvError, type Options, parse } from 'csv-parse/sync';
import { MustfailError } from './error.js';
import type { JsonObject } from './json.js';
import { jsonObjects } from './json-objects.js';
import { parseExactJson, parseJson } from './parse-json.js';
import { readTextFile } from './text-file.js';

/** Column names match whatever their case, spaces, hyphens and underscores. */
export interface TableOptions {
  /** The columns that the table must have. Its header is the first row that has them all. */
  columns: readonly string[];
  optional?: readonly string[];
  /** What to do about a missing column, if there is more to it than to add or rename one. */
  mend?: string;
  /** Whether JSON is read by `parseExactJson`. */
  exact?: boolean;
}

export interface TableRow {
  /** The line of the file on which the row starts. */
  line: number;
  /** By the name in the options, or else by the name in the file. Cells of delimited text are strings, untrimmed. */
  cells: JsonObject;
}

interface Table {
  /** Without blank rows. */
  rows: TableRow[];
  /** `null` for JSON. A semicolon often comes with decimal commas. */
  delimiter: string | null;
}

/** Reads CSV or TSV as spreadsheets save it, JSON Lines, or a JSON array of objects. */
export function readTable(file: string, options: TableOptions): Table {
  const text = readTextFile(file);
  const table = holdsJson(text, file) ? readJsonRows(text, file, options) : readDelimited(text, file, options);
  if (table.rows.length === 0) throw new MustfailError('input', `${file} has no rows. Add at least one.`);
  return table;
}

const DELIMITERS = [',', ';', '\t', '|'];
export const MAX_TITLE_LINES = 50;

interface Header {
  line: number;
  names: string[];
  delimiter: string;
}

interface DelimitedReader {
  body: string;
  delimiter: string;
  options: Options;
  rows: TableRow[];
  /** Words an error of the parser's. */
  explain(cause: unknown): unknown;
}

interface Fields {
  line: number;
  fields: string[];
}

export function readDelimited(text: string, file: string, options: TableOptions): Table {
  const reader = delimitedReader(text, file, options);
  if (reader === undefined) return { rows: [], delimiter: null };
  try {
    parse(reader.body, reader.options);
  } catch (cause) {
    throw reader.explain(cause);
  }
  return { rows: reader.rows, delimiter: reader.delimiter };
}

/** Finds the header in the start of a file. A parser that is given `options` and all after the header fills `rows`. */
export function delimitedReader(start: string, file: string, table: TableOptions): DelimitedReader | undefined {
  const lines = start.split('\n');
  const header = findHeader(lines.slice(0, MAX_TITLE_LINES), table);
  if (header === undefined) return undefined;
  const { names, delimiter } = header;
  const keys = keysOf(names, table, `${file}:${header.line}`);
  const rows: TableRow[] = [];
  let line = header.line + 1;
  const options: Options = {
    delimiter,
    record_delimiter: '\n',
    ltrim: isSpaced(names.join(delimiter), delimiter),
    relax_column_count: true,
    relax_quotes: true,
    on_record(fields, { lines }) {
      // Files that were joined end to end repeat their header.
      const isRow = fields.some((field) => field.trim() !== '') && fields.join() !== names.join();
      if (isRow) rows.push(toRow({ line, fields }, keys, file));
      line = header.line + lines + 1;
      return null;
    },
  };
  const explain = (cause: unknown): unknown => {
    if (!(cause instanceof CsvError)) return cause;
    const mend = 'Close it, and write a quote inside a cell twice ("")';
    return new MustfailError('input', `${file}:${line}: A quote in this row is not closed. ${mend}.`, { cause });
  };
  return { body: lines.slice(header.line).join('\n'), delimiter, options, rows, explain };
}

/** The first line with the most of the required columns, under any delimiter. */
function findHeader(lines: string[], options: TableOptions): Header | undefined {
  const declared = /^"?sep=(.)/i.exec(lines[0] ?? '')?.[1];
  const candidates = lines.flatMap((text, index) => {
    if (text.trim() === '' || (index === 0 && declared)) return [];
    return (declared ? [declared] : DELIMITERS)
      .map((delimiter) => ({ line: index + 1, delimiter, names: namesIn(text, delimiter) }))
      .sort((a, b) => b.names.length - a.names.length);
  });
  return candidates.sort(
    (a, b) => missingColumns(a.names, options).length - missingColumns(b.names, options).length,
  )[0];
}

/** A header typed as `a, b` says that the space after a delimiter is no part of a cell. */
function isSpaced(line: string, delimiter: string): boolean {
  return line.split(delimiter).every((name, index) => index === 0 || name.startsWith(' ')) && line.includes(delimiter);
}

function namesIn(line: string, delimiter: string): string[] {
  try {
    const names = parse(line, { delimiter, relax_quotes: true })[0] ?? [];
    return names.map((name) => name.replace(/^( +)"(.*)"$/, '$1$2'));
  } catch {
    return [];
  }
}

function toRow({ line, fields }: Fields, keys: string[], file: string): TableRow {
  if (fields.slice(keys.length).some((field) => field.trim() !== '')) {
    throw new MustfailError(
      'input',
      `${file}:${line}: The row has ${fields.length} cells and the header has ${keys.length}. ` +
        'Put quotes around a cell that holds the delimiter.',
    );
  }
  return { line, cells: Object.fromEntries(keys.flatMap((key, index) => (key ? [[key, fields[index] ?? '']] : []))) };
}

export function holdsJson(text: string, file: string): boolean {
  return /\.(json|jsonl|ndjson)$/i.test(file) || /^\s*(\[\s*)?\{\s*"/.test(text);
}

export function readJsonRows(text: string, file: string, options: TableOptions): Table {
  const toRow = (json: string, line: number): TableRow => {
    const value = (options.exact ? parseExactJson : parseJson)(json, file, line) as JsonObject;
    const keys = keysOf(Object.keys(value), options, `${file}:${line}`);
    return { line, cells: Object.fromEntries(Object.values(value).map((cell, index) => [keys[index], cell])) };
  };
  return { rows: [...jsonObjects([text], file, options.columns, toRow)].flat(), delimiter: null };
}

export const foldName = (name: string): string =>
  name
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[\s_\u200b-]+/g, '');

function missingColumns(header: readonly string[], { columns }: TableOptions): string[] {
  const present = new Set(header.map(foldName));
  return columns.filter((column) => !present.has(foldName(column)));
}

/** The key of each column: the caller's spelling where it asked for the column, and `''` where there is no name. */
export function keysOf(header: readonly string[], options: TableOptions, place: string): string[] {
  const [missing] = missingColumns(header, options);
  if (missing !== undefined) {
    const { mend = 'Add it, or rename one.' } = options;
    const found = header.map((name) => JSON.stringify(name.trim().slice(0, 40))).slice(0, 20);
    throw new MustfailError(
      'input',
      `${place}: There is no column "${missing}". Found: ${found.join(', ') || 'none'}. ${mend}`,
    );
  }
  const asked = [...options.columns, ...(options.optional ?? [])];
  const keys = header.map((name) => asked.find((column) => foldName(column) === foldName(name)) ?? name.trim());
  const seen = new Set<string>();
  for (const key of keys.filter(Boolean)) {
    if (seen.has(key)) throw new MustfailError('input', `${place}: Two columns are named "${key}". Rename one.`);
    seen.add(key);
  }
  return keys;
}
