// Reads a small table whole. `table-stream.ts` reads one of any size, and in more formats.
import { parse } from 'csv-parse/sync';
import { MustfailError } from './error.js';
import type { JsonObject } from './json.js';
import { keysOf, type TableOptions } from './table/columns.js';
import { delimitedReader } from './table/delimited.js';
import { holdsJson, jsonRowReader } from './table/json-rows.js';
import { readTextFile } from './text-file.js';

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

export function readJsonRows(text: string, file: string, options: TableOptions): Table {
  const rows = jsonRowReader(file, options)(text, true);
  return {
    rows: rows.map(({ line, cells }) => ({ line, cells: asAsked(cells, options, `${file}:${line}`) })),
    delimiter: null,
  };
}

/** The cells under the caller's names. A row that lacks a required column is refused. */
export function asAsked(cells: JsonObject, options: TableOptions, place: string): JsonObject {
  const keys = keysOf(Object.keys(cells), options, place);
  return Object.fromEntries(Object.values(cells).map((cell, index) => [keys[index], cell]));
}
