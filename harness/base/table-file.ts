import { MustfailError } from './error.js';
import type { JsonObject } from './json.js';
import { readDelimited } from './table/delimited.js';
import { holdsJson, readJsonRows } from './table/json-rows.js';
import { readTextFile } from './text-file.js';

/** Column names match whatever their case, spaces, hyphens and underscores. */
export interface TableOptions {
  /** The columns that the table must have. Its header is the first row that has them all. */
  columns: readonly string[];
  optional?: readonly string[];
  /** What to do about a missing column, if there is more to it than to add or rename one. */
  mend?: string;
}

export interface Row {
  /** The line of the file on which the row starts. */
  line: number;
  /** By the name in the options, or else by the name in the file. Cells of delimited text are strings, untrimmed. */
  cells: JsonObject;
}

export interface Table {
  /** Without blank rows. */
  rows: Row[];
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
