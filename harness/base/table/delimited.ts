import { CsvError, parse } from 'csv-parse/sync';
import { MustfailError } from '../error.js';
import type { Row, Table, TableOptions } from '../table-file.js';
import { keysOf, missingColumns } from './header.js';

const DELIMITERS = [',', ';', '\t', '|'];
const MAX_TITLE_LINES = 50;

interface Header {
  line: number;
  names: string[];
  delimiter: string;
}

interface Fields {
  line: number;
  fields: string[];
}

export function readDelimited(text: string, file: string, options: TableOptions): Table {
  const lines = text.split('\n');
  const header = findHeader(lines.slice(0, MAX_TITLE_LINES), options);
  if (header === undefined) return { rows: [], delimiter: null };
  const keys = keysOf(header.names, options, `${file}:${header.line}`);
  const rows = splitRows(lines.slice(header.line).join('\n'), header, file)
    .filter(({ fields }) => fields.some((field) => field.trim() !== ''))
    // Files that were joined end to end repeat their header.
    .filter(({ fields }) => fields.join() !== header.names.join())
    .map((row) => toRow(row, keys, file));
  return { rows, delimiter: header.delimiter };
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

function splitRows(body: string, { line: headerLine, names, delimiter }: Header, file: string): Fields[] {
  const rows: Fields[] = [];
  let line = headerLine + 1;
  try {
    parse(body, {
      delimiter,
      record_delimiter: '\n',
      ltrim: isSpaced(names.join(delimiter), delimiter),
      relax_column_count: true,
      relax_quotes: true,
      on_record(fields, { lines }) {
        rows.push({ line, fields });
        line = headerLine + lines + 1;
        return null;
      },
    });
  } catch (cause) {
    if (!(cause instanceof CsvError)) throw cause;
    const mend = 'Close it, and write a quote inside a cell twice ("")';
    throw new MustfailError('input', `${file}:${line}: A quote in this row is not closed. ${mend}.`, { cause });
  }
  return rows;
}

function toRow({ line, fields }: Fields, keys: string[], file: string): Row {
  if (fields.slice(keys.length).some((field) => field.trim() !== '')) {
    throw new MustfailError(
      'input',
      `${file}:${line}: The row has ${fields.length} cells and the header has ${keys.length}. ` +
        'Put quotes around a cell that holds the delimiter.',
    );
  }
  return { line, cells: Object.fromEntries(keys.flatMap((key, index) => (key ? [[key, fields[index] ?? '']] : []))) };
}
