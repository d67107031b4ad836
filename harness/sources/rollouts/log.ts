// Reads the rollouts in a file, a folder or a glob, a few at a time.
import { statSync } from 'node:fs';
import { basename, relative } from 'node:path';
import { findNodeAtLocation, type Node } from 'jsonc-parser';
import { MustfailError } from '../../base/error.js';
import { isFolder } from '../../base/is-file.js';
import type { Json, JsonObject } from '../../base/json.js';
import { listed } from '../../base/printable.js';
import { pathIn } from '../../base/table/columns.js';
import { shardsOf } from '../../base/table/downloads.js';
import { type JsonRow, treeOf } from '../../base/table/json-rows.js';
import { streamTable } from '../../base/table-stream.js';
import { type CaseOptions, readLabel } from '../cases/cases.js';
import { isBlank, type Row } from '../dataset/rows.js';
import { type Columns, type Entry, has, type LogFormat } from './formats/format.js';
import { LOG_FORMATS } from './formats/index.js';
import { type Named, table } from './formats/table.js';

const EVAL = /\.eval$/i;
export const NAME_COLUMNS = 'Name yours, as in --columns completion=reply,gold=answer.';

/** Its `cells` and `json` are the row that the grader gets. */
export interface Rollout extends Row {
  place: string;
  completion: string | undefined;
  scores: Map<string, number>;
  expect?: 'pass' | 'fail';
}

export interface Log {
  source: string;
  named: Named;
  labels: CaseOptions['labels'];
  /** These two are known once it has been read. */
  format?: string;
  otherFiles: Set<string>;
}

export async function* rolloutsIn(log: Log): AsyncGenerator<Rollout[]> {
  const { source, named } = log;
  const stats = statSync(source, { throwIfNoEntry: false });
  if (stats && !stats.isFile() && !stats.isDirectory())
    throw new MustfailError('input', `${source} is a pipe, and a log is read more than once. Save it to a file.`);
  let [count, unclaimed] = [0, ''];
  for (const file of await shardsOf(source, EVAL)) {
    const name = isFolder(source) ? relative(source, file) : basename(file);
    const formats = [...(named.completion ? [] : LOG_FORMATS), table(named)];
    let format: LogFormat | undefined;
    for await (const rows of await rowsOf(file, named)) {
      const [first] = rows;
      if (first === undefined) continue;
      format ??= formats.find((each) => each.claims(first.cells));
      if (format === undefined) {
        log.otherFiles.add(name);
        unclaimed ||= `${name} has ${listed(Object.keys(first.cells), 12)}.`;
        break;
      }
      log.format ??= format.name;
      if (log.format !== format.name) {
        const mend = 'Name the files of one kind with a glob.';
        throw new MustfailError(
          'input',
          `${source} holds two kinds of log: ${log.format}, and ${format.name} in ${name}. ${mend}`,
        );
      }
      const { read } = format;
      yield rows.flatMap((row) => read(row.cells).map((entry) => rolloutOf(entry, row, ++count, name, log)));
    }
  }
  if (count > 0) return;
  const wanted = named.completion ? `column "${named.completion}"` : 'column of completions that mustfail knows';
  const problem = unclaimed ? `has no ${wanted}. ${unclaimed} ${NAME_COLUMNS}` : 'holds no rollouts. Check the path.';
  throw new MustfailError('input', `${source} ${problem}`);
}

async function rowsOf(file: string, { completion }: Named): Promise<AsyncIterable<JsonRow[]>> {
  if (EVAL.test(file)) return (await import('./formats/eval-archive.js')).samplesIn(file);
  // In a JSON log of Inspect's, the samples are the list whose items have an epoch.
  const usual = /\.json(\.\w+)?$/i.test(file) ? ['epoch', 'messages'] : [];
  return streamTable(file, { columns: completion ? [completion] : usual, mend: NAME_COLUMNS });
}

function rolloutOf(entry: Entry, logged: JsonRow, row: number, file: string, { named, labels }: Log): Rollout {
  const place = entry.id === undefined ? `${file}:${logged.line}` : `${file}, ${entry.id}`;
  const cellNamed = (name: string | undefined): Json | undefined =>
    name === undefined ? undefined : valueAt(logged.cells, pathIn(logged.cells, name));
  // A column that the user names may be one that the format leaves out.
  const asked = [named.gold, named.key].flatMap((name): Columns => {
    const path = name === undefined ? undefined : pathIn(logged.cells, name);
    return path && !entry.columns.some(([, [top]]) => top === path[0]) ? [[name as string, path]] : [];
  });
  const { cells, json } = picked(logged, [...entry.columns, ...asked]);
  const scores = new Map<string, number>();
  const own = named.score === undefined ? [] : [[named.score, cellNamed(named.score)] as const];
  for (const [name, cell] of [...own, ...entry.scores]) {
    const score = typeof cell === 'object' || cell === undefined || isBlank(cell) ? Number.NaN : Number(cell);
    if (Number.isFinite(score)) scores.set(name, score);
  }
  const label = entry.label === undefined ? (cellNamed(named.expect) ?? null) : entry.label;
  const expect = isBlank(label) ? undefined : readLabel(label, labels, place);
  return { row, place, completion: entry.completion, cells, json, scores, expect };
}

function valueAt(cells: Json | undefined, path: string[] | undefined): Json | undefined {
  const step = (cell: Json | undefined, key: string): Json | undefined =>
    typeof cell === 'object' && cell && has(cell as JsonObject, key) ? Reflect.get(cell, key) : undefined;
  return path?.reduce(step, cells);
}

/** Some columns as a row of their own. Its numbers stay as they were written, since Python tells `18.0` from `18`. */
export function picked({ cells, json }: Pick<Row, 'cells' | 'json'>, columns: Columns): Pick<Row, 'cells' | 'json'> {
  const mayChange = (cell: Json): boolean => {
    if (cell === null) return json.includes('NaN') || json.includes('Infinity');
    if (typeof cell === 'object') return Object.values(cell).some(mayChange);
    return Number.isInteger(cell) && (!Number.isSafeInteger(cell) || json.includes(`${cell}.0`));
  };
  let tree: Node | undefined;
  const written = (path: string[]): string | undefined => {
    tree ??= treeOf(json);
    const keys = path.map((key, depth) => (Array.isArray(valueAt(cells, path.slice(0, depth))) ? Number(key) : key));
    const node = findNodeAtLocation(tree, keys);
    return node && json.slice(node.offset, node.offset + node.length);
  };
  const [values, fields] = [[] as [string, Json][], [] as string[]];
  for (const [name, path] of new Map(columns)) {
    const cell = valueAt(cells, path);
    if (cell === undefined) continue;
    values.push([name, cell]);
    fields.push(`${JSON.stringify(name)}: ${(mayChange(cell) && written(path)) || JSON.stringify(cell)}`);
  }
  return { cells: Object.fromEntries(values), json: `{${fields.join(', ')}}` };
}
