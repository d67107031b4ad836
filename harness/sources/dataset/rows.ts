// Reads a data set, more than once and never whole.
import { createHash } from 'node:crypto';
import { statSync } from 'node:fs';
import { MustfailError } from '../../base/error.js';
import { isObject, type Json, type JsonObject } from '../../base/json.js';
import { pointerOf, valueAt } from '../../base/pointer.js';
import type { Random } from '../../base/random.js';
import { keysOf, pathIn } from '../../base/table/columns.js';
import { exactCellsOf } from '../../base/table/json-rows.js';
import { streamTable } from '../../base/table-stream.js';
import type { Context } from '../../spec/types.js';
import type { Contents, RowRecord } from './types.js';

const SAMPLE_ROWS = 200;
const MAX_COLUMNS = 200;
const MAX_NESTING = 200;
const MEND = 'Name the column of right answers with --gold, with dots for a nested one.';

export interface Row {
  row: number;
  cells: JsonObject;
  json: string;
}

export interface Survey extends Contents {
  /** Rows that have a gold, drawn evenly from the whole file. */
  sample: Row[];
  /** A cell of every column. */
  columns: JsonObject;
}

export async function* rowsOf(file: string, gold: string): AsyncGenerator<Row[]> {
  let row = 0;
  for await (const batch of streamTable(file, { columns: [gold], mend: MEND })) {
    yield batch.map(({ cells, json }) => ({ row: ++row, cells, json }));
  }
}

/** Reads the whole file before any call is made, so that a broken last row costs nothing. */
export async function survey(file: string, gold: string, random: Random, all = rowsOf(file, gold)): Promise<Survey> {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (stats && !stats.isFile() && !stats.isDirectory()) {
    throw new MustfailError('input', `${file} is a pipe, and a data set is read more than once. Save it to a file.`);
  }
  const digest = createHash('sha256');
  const [sample, columns] = [[] as Row[], new Map<string, Json>()];
  let [rows, withGold] = [0, 0];
  let path: string[] | undefined;
  for await (const batch of all) {
    for (const row of batch) {
      rows += 1;
      digest.update(row.json);
      if (row.json.length > MAX_NESTING) checkNesting(row, file);
      for (const key of Object.keys(row.cells)) {
        if (columns.size < MAX_COLUMNS && (columns.get(key) ?? null) === null) columns.set(key, row.cells[key] as Json);
      }
      path ??= pathIn(row.cells, gold);
      if (path === undefined || isBlank(cellAt(row.cells, path))) continue;
      const place = withGold++ < SAMPLE_ROWS ? sample.length : random.integer(0, withGold - 1);
      if (place < SAMPLE_ROWS) sample[place] = row;
    }
  }
  if (rows === 0) throw new MustfailError('input', `${file} has no rows. Add at least one.`);
  // With no such column, this throws an error that lists the others.
  if (path === undefined) keysOf(dottedNames(Object.fromEntries(columns)), { columns: [gold], mend: MEND }, file);
  if (path === undefined || withGold === 0) {
    throw new MustfailError('input', `${file}: The column "${gold}" is empty in every row. ${MEND}`);
  }
  if (rows === 1) checkNotByColumns(sample[0] as Row, file);
  sample.sort((a, b) => a.row - b.row);
  return { digest: digest.digest('hex'), rows, path, sample, columns: Object.fromEntries(columns) };
}

export function cellAt(cells: Json, path: readonly string[]): Json {
  return valueAt(cells, pointerOf(path)) ?? null;
}

/** What a verifier that is not in Python gets beside the completion. */
export function contextOf({ json }: RowRecord, path: string[]): Context {
  const cells = exactCellsOf(json);
  return { ...cells, gold: cellAt(cells, path) };
}

export function isBlank(cell: Json): boolean {
  return cell === null || (typeof cell === 'string' && cell.trim() === '');
}

function dottedNames(cells: JsonObject): string[] {
  const nested = Object.entries(cells).flatMap(([key, cell]) =>
    isObject(cell) ? Object.keys(cell).map((inner) => `${key}.${inner}`) : [],
  );
  return [...Object.keys(cells), ...nested];
}

function checkNesting({ row, cells }: Row, file: string): void {
  let level: Json[] = [cells];
  for (let depth = 0; level.length > 0; depth++) {
    if (depth > MAX_NESTING) {
      throw new MustfailError(
        'input',
        `${file}: Row ${row} is nested more than ${MAX_NESTING} deep, which is the limit.`,
      );
    }
    const inner: Json[] = [];
    for (const cell of level)
      for (const item of Object.values(cell as object)) if (item && typeof item === 'object') inner.push(item);
    level = inner;
  }
}

/** pandas writes a table in this way unless it is told otherwise, and it would pass for one row with a gold of JSON. */
function checkNotByColumns({ cells }: Row, file: string): void {
  const keys = Object.values(cells).map((cell) => (typeof cell === 'object' && cell ? Object.keys(cell).join() : ''));
  if (keys.length < 2 || !keys.every((each) => each === keys[0] && /^\d+(,\d+)+$/.test(each))) return;
  const mend = 'Save one object for each row, as with to_json(orient="records", lines=True).';
  throw new MustfailError('input', `${file} holds a list for each column. ${mend}`);
}
