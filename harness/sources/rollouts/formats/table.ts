// Any table with a completion in each row, or a list of them with a list of scores and of labels beside it.
import type { Json, JsonObject } from '../../../base/json.js';
import { pathIn } from '../../../base/table/columns.js';
import { cellAt } from '../../dataset/rows.js';
import { columnsNamed, type LogFormat, textOf } from './format.js';

export const ROLES = ['completion', 'gold', 'score', 'expect', 'key'] as const;

/** The user's own names for the columns. */
export type Named = Partial<Record<(typeof ROLES)[number], string>>;

const COMPLETIONS = ['completion', 'response', 'model_output', 'output', 'generation', 'prediction'];

export function table(named: Named): LogFormat {
  const completions = named.completion ? [named.completion] : COMPLETIONS.flatMap((name) => [name, `${name}s`]);
  const scores = named.score ? [named.score] : ['score', 'reward'];
  const labels = [named.expect ?? 'expect'];
  let paths: (string[] | undefined)[] = [];
  return {
    name: 'table',
    claims(cells) {
      paths = [completions, scores, labels].map((names) => firstOf(cells, names));
      return paths[0] !== undefined;
    },
    read(cells) {
      // The first row may lack a score or a label that later ones have.
      paths = [paths[0], paths[1] ?? exactly(cells, scores), paths[2] ?? exactly(cells, labels)];
      const [completion, score, label] = paths.map((path) => path && cellAt(cells, path));
      const columns = columnsNamed(Object.keys(cells).filter((name) => !paths.some((path) => path?.[0] === name)));
      const areMany = Array.isArray(completion) && completion.length > 0 && textOf(completion[0]) !== undefined;
      const all = areMany && textOf(completion) === undefined ? completion : [completion];
      const own = (cell: Json | undefined, at: number) => (Array.isArray(cell) ? cell[at] : cell);
      return all.map((each, at) => ({
        completion: textOf(each),
        columns,
        scores: paths[1] ? [[named.score ?? paths[1].join('.'), own(score, at)]] : [],
        label: own(label, at) ?? null,
      }));
    },
  };
}

function firstOf(cells: JsonObject, names: string[]): string[] | undefined {
  return names.map((name) => pathIn(cells, name)).find((path) => path !== undefined);
}

/** It is asked of every row, so it does not look for other spellings. */
function exactly(cells: JsonObject, names: string[]): string[] | undefined {
  return names.map((name) => name.split('.')).find((path) => cellAt(cells, path) !== null);
}
