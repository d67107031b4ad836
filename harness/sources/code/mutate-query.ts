// Changes one part of a query at a time, and runs the mutants on the database if there is one.
import { groupsOf } from '../../base/maps.js';
import { counted } from '../../base/printable.js';
import type { Random } from '../../base/random.js';
import type { Host } from './languages/host.js';
import { changed } from './languages/language.js';
import { type Column, changesOfQuery, isOrdered } from './languages/sql.js';
import { type Mutated, unmutated } from './mutate-program.js';
import type { Mutant } from './types.js';

/** For each part of a query: those that are run on the database, and those that the grader gets. */
const RUN = 10;
const ASKED = 3;

/** Its three digests are of the rows as they came, of the rows sorted, and of the different rows. */
type Result = { count: number; first: string[]; inOrder: string; sorted: string; distinct: string } | { error: string };

export interface Database {
  file: string;
  host: Host;
}

export async function mutateQuery(
  query: string,
  known: Column[],
  database: Database | undefined,
  random: Random,
): Promise<Mutated> {
  const run = (queries: string[]) =>
    database?.host.ask<{ columns: Column[]; results: Result[] }>('query', { database: database.file, queries });
  const { columns = known } = (await run([])) ?? {};
  const made = changesOfQuery(query, random.shuffle(columns)).map(
    (change): Mutant => ({ kind: change.kind, code: changed(query, change) }),
  );
  const byPart = (mutants: Mutant[], most: number): Mutant[] =>
    groupsOf(mutants, ({ kind }) => kind).flatMap((alike) => alike.slice(0, most));
  // Many queries give one row, so only a database can tell whether the first row alone is another result.
  const isFair = ({ code }: Mutant): boolean => !/ LIMIT 1[\s;]*$/.test(code) || /\bLIMIT\b/i.test(query);
  const tried = byPart(random.shuffle(database ? made : made.filter(isFair)), database ? RUN : ASKED);
  const [gold, ...results] = (await run([query, ...tried.map(({ code }) => code)]))?.results ?? [];
  if (gold === undefined) return { mutants: { made: tried.length, alike: 0 }, chosen: tried, results: new Map() };
  if ('error' in gold) return unmutated({ why: 'not-run', said: gold.error });

  const ran = tried.flatMap((mutant, place): Mutant[] => {
    const result = results[place] as Result;
    if ('error' in result) return [];
    // Some benchmarks compare sets of rows on purpose, and rows that tie may come in any order.
    const isTurned =
      mutant.kind === 'order' && isOrdered(query) && result.sorted === gold.sorted && result.inOrder !== gold.inOrder;
    if (result.distinct === gold.distinct && !isTurned) return [mutant];
    return [{ ...mutant, difference: { input: '', expected: rowsText(gold), got: rowsText(result), assertion: '' } }];
  });
  const [proved, alike] = [ran.filter(({ difference }) => difference), ran.filter(({ difference }) => !difference)];
  return {
    mutants: { made: ran.length, alike: alike.length },
    chosen: [...byPart(proved, ASKED), ...byPart(alike.filter(isFair), 1)],
    results: new Map(),
  };
}

function rowsText({ count, first }: { count: number; first: string[] }): string {
  return `${counted(count, 'row')}${count > 0 ? `: ${[...first, ...(count > first.length ? ['...'] : [])].join(', ')}` : ''}`;
}
