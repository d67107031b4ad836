import type { AnyInput } from '../../audit/request.js';
import type { SourceKind } from '../../audit/source.js';

export interface CodeOptions {
  /** The column whose text comes before a gold that is a function's body. It is inferred by default. */
  prefix?: string;
  /** The column that names the function under test. It is inferred by default. */
  entry?: string;
  /** A column of code that says which inputs the task allows. */
  precondition?: string;
  /** A SQLite file, a column that names one, or a path with `{column}` in it. */
  database?: string;
}

const options: SourceKind['options'] = {
  prefix: { argument: 'column', help: "the code before a gold that is a function's body (default: inferred)" },
  entry: { argument: 'column', help: 'the name of the function under test (default: inferred)' },
  precondition: { argument: 'column', help: 'assertions or an expression that say which inputs a task allows' },
  database: { argument: 'file', help: "for SQL: a SQLite file, a column that names one, or 'dbs/{db_id}.sqlite'" },
};

export const code: SourceKind = {
  namedBy: 'dataset',
  options,
  takes: ['gold', 'answer', 'template', 'bind', 'rows', 'python', 'sandbox'],
  needs: ['gold'],
  claims,
  load: async () => (await import('./source.js')).codeSource,
};

async function claims(input: AnyInput): Promise<boolean> {
  const has = (option: string): boolean => (Reflect.get(input, option) ?? null) !== null;
  if (input.answer === 'code' || input.answer === 'sql' || Object.keys(options).some(has)) return true;
  // A model that reads code is a judge, and gets a judge's controls.
  if (['answer', 'answers', 'judge', 'baseUrl', 'replay'].some(has)) return false;
  return (await import('./first-rows.js')).beginsWithCode(String(input.dataset), String(input.gold));
}
