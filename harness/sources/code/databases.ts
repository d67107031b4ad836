// Finds the SQLite file of each row.
import { dirname, join, resolve } from 'node:path';
import { MustfailError } from '../../base/error.js';
import { isFile } from '../../base/is-file.js';
import type { JsonObject } from '../../base/json.js';
import { pathIn } from '../../base/table/columns.js';
import { cellAt } from '../dataset/rows.js';

/** A column may hold a bare name, for a file that lies as Spider's and BIRD's do. */
const placesOf = (name: string): string[] => [
  name,
  ...['sqlite', 'db'].flatMap((ending) =>
    ['.', name, join('database', name)].map((folder) => join(folder, `${name}.${ending}`)),
  ),
];

/** `named` is a file, a column, or a path with `{column}` in it. A row's file may also lie beside the data set. */
export function databasesOf(
  named: string,
  dataset: string,
  sample: JsonObject[],
): (cells: JsonObject) => string | undefined {
  if (isFile(named)) return () => resolve(named);
  const isPattern = /\{.+\}/.test(named);
  const found = new Map<string, string | undefined>();
  const nameIn = (cells: JsonObject): string =>
    (isPattern ? named : `{${named}}`).replace(/\{([^{}]+)\}/g, (whole, column: string) => {
      const path = pathIn(cells, column);
      return path ? String(cellAt(cells, path)) : whole;
    });
  const fileOf = (cells: JsonObject): string | undefined => {
    const name = nameIn(cells);
    const places = (): string[] =>
      ['.', dirname(dataset)].flatMap((folder) => placesOf(name).map((place) => resolve(folder, place)));
    if (!found.has(name)) found.set(name, places().find(isFile));
    return found.get(name);
  };
  if (sample.some(fileOf)) return fileOf;
  const first = nameIn(sample[0] ?? {});
  const problem =
    first === `{${named}}` ? 'is neither a file nor a column' : `gives ${JSON.stringify(first)}, which is no file`;
  throw new MustfailError(
    'input',
    `--database ${named} ${problem}. Give a SQLite file, a column, or a path such as 'dbs/{db_id}/{db_id}.sqlite'.`,
  );
}
