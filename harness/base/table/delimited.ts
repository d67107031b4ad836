// Reads CSV and TSV as spreadsheets save them.
import { CsvError, type Options, parse } from 'csv-parse/sync';
import { MustfailError } from '../error.js';
import type { JsonObject } from '../json.js';
import { foldName, keysOf, MAX_ROW_CHARS, missingColumns, type TableOptions, tooLong } from './columns.js';

const DELIMITERS = [',', ';', '\t', '|'];
/** A column with no more different values than this holds labels. */
const MAX_LABELS = 12;
export const MAX_TITLE_LINES = 50;
export const MAX_HEADER_CHARS = 256 * 1024;

interface Header {
  line: number;
  names: string[];
  delimiter: string;
}

interface DelimitedReader {
  body: string;
  delimiter: string;
  options: Options;
  rows: { line: number; cells: JsonObject }[];
  /** The line on which the next row starts. */
  line: number;
  /** Words an error of the parser's. */
  explain(cause: unknown): unknown;
}

/** Finds the header in the start of a file. A parser that is given `options` and all after the header fills `rows`. */
export function delimitedReader(start: string, file: string, table: TableOptions): DelimitedReader | undefined {
  const header = findHeader(start.slice(0, MAX_HEADER_CHARS).split('\n', MAX_TITLE_LINES), table);
  if (header === undefined) return undefined;
  const { names, delimiter } = header;
  let keys = keysOf(names, table, `${file}:${header.line}`);
  const folded = new Set(names.map(foldName));
  const labels = names.map(() => new Set<string>());
  const dialect = { delimiter, record_delimiter: '\n', ltrim: isSpaced(names), relax_column_count: true };
  const refuse = (problem: string): MustfailError => new MustfailError('input', `${file}:${reader.line}: ${problem}.`);
  const strayQuote = (): MustfailError =>
    refuse('A quote in this row is not closed. Put quotes around the cell, and write a quote inside it twice ("")');

  function take(fields: string[], raw: string): void {
    for (const [at, known] of labels.entries()) if (known.size <= MAX_LABELS) known.add(fields[at]?.trim() ?? '');
    if (swallows(fields, raw, dialect, labels)) throw strayQuote();
    // A table that was pasted from Markdown ends with the fence that it began with.
    if (fields.every((field) => field.trim() === '') || (start.startsWith('```') && raw.trim() === '```')) return;
    // Files that were joined end to end repeat their header, perhaps in another order.
    if (fields.every((field) => folded.has(foldName(field))) && new Set(fields.map(foldName)).size === folded.size) {
      keys = keysOf(fields, table, `${file}:${reader.line}`);
      return;
    }
    if (fields.slice(keys.length).some((field) => field.trim() !== '')) {
      const mend = 'Put quotes around a cell that holds the delimiter';
      throw refuse(`The row has ${fields.length} cells and the header has ${keys.length}. ${mend}`);
    }
    const cells = Object.fromEntries(keys.flatMap((key, index) => (key ? [[key, fields[index] ?? '']] : [])));
    reader.rows.push({ line: reader.line, cells });
  }

  const reader: DelimitedReader = {
    body: start.split('\n').slice(header.line).join('\n'),
    delimiter,
    rows: [],
    line: header.line + 1,
    options: {
      ...dialect,
      relax_quotes: true,
      raw: true,
      max_record_size: MAX_ROW_CHARS,
      on_record(given, { lines }) {
        const { record, raw } = given as unknown as { record: string[]; raw: string };
        take(record, raw);
        reader.line = header.line + lines + 1;
        return null;
      },
    },
    explain(cause) {
      if (!(cause instanceof CsvError)) return cause;
      return cause.code === 'CSV_MAX_RECORD_SIZE' ? tooLong(`${file}:${reader.line}`) : strayQuote();
    },
  };
  return reader;
}

/** Whether a quote that is only part of a text, as in `"Sorry` and `24"`, has joined cells or rows into one cell. */
function swallows(
  fields: string[],
  raw: string,
  dialect: Options & { delimiter: string },
  labels: Set<string>[],
): boolean {
  const { delimiter } = dialect;
  // The parser leaves the opening quote in a cell whose closing quote has text after it.
  if (fields.some((field) => field.startsWith('"') && (field.includes('\n') || field.includes(delimiter)))) {
    if (!namesIn(raw, dialect).length) return true;
  }
  if (!fields.some((field) => field.includes('\n') && field.includes(delimiter))) return false;
  const lines = raw.split('\n').flatMap((line) => (line === '' ? [] : [line.split(delimiter)]));
  if (lines.some(({ length }) => length !== labels.length)) return false;
  // Many programs write tabs with no quoting. Commas are common in prose, so each line must also have a label in its place.
  const isLabel = (known: Set<string>, cell = ''): boolean => /\p{L}/u.test(cell) && known.has(cell.trim());
  return delimiter === '\t' || labels.some((known, at) => lines.every((cells) => isLabel(known, cells[at])));
}

/** The first line with the most of the required columns. A title may name one too, but has fewer cells. */
function findHeader(lines: string[], options: TableOptions): Header | undefined {
  const declared = /^"?sep=(.)/i.exec(lines[0] ?? '')?.[1];
  const candidates = lines.flatMap((text, index) => {
    if (text.trim() === '' || (index === 0 && declared)) return [];
    return (declared ? [declared] : DELIMITERS)
      .map((delimiter) => ({ line: index + 1, delimiter, names: namesIn(text, { delimiter, relax_quotes: true }) }))
      .sort((a, b) => b.names.length - a.names.length);
  });
  const missing = ({ names }: Header): number => missingColumns(names, options).length;
  const isLoneCell = ({ names }: Header): boolean => names.filter((name) => name.trim()).length < 2;
  const [first, ...others] = candidates.sort((a, b) => missing(a) - missing(b));
  if (first === undefined || !isLoneCell(first) || missing(first) > 0) return first;
  return others.find((other) => missing(other) === 0 && !isLoneCell(other)) ?? first;
}

/** A header typed as `a, b` says that the space after a delimiter is no part of a cell. */
function isSpaced(names: string[]): boolean {
  return names.length > 1 && names.slice(1).every((name) => name.startsWith(' '));
}

/** The cells of one row, or none if it cannot be read in that way. */
function namesIn(row: string, options: Options): string[] {
  try {
    return (parse(row, options)[0] ?? []).map((name) => name.replace(/^( +)"(.*)"$/, '$1$2'));
  } catch {
    return [];
  }
}
