// A data set whose golds are programs or queries, as the source of an audit's controls.

import { basename } from 'node:path';
import type { AnyInput } from '../../audit/request.js';
import type { Source } from '../../audit/source.js';
import { MustfailError } from '../../base/error.js';
import { groupsOf } from '../../base/maps.js';
import { unknownName } from '../../base/nearest.js';
import { pathIn } from '../../base/table/columns.js';
import { checkKnown, checkUsage, flagOf } from '../../base/usage.js';
import { SANDBOX_NAMES } from '../../sandbox/types.js';
import { requested } from '../dataset/request.js';
import { cellAt } from '../dataset/rows.js';
import type { Contents } from '../dataset/types.js';
import { compared } from './compared.js';
import { databasesOf } from './databases.js';
import { CodeFold } from './fold.js';
import { codeIn, type Language, languageOf } from './golds.js';
import { columnsIn } from './languages/sql.js';
import { CODE_SENTENCES } from './sentences.js';
import { takeSteps } from './steps.js';
import type { CodeLine, CodePlan } from './types.js';
import { codeWords } from './words.js';
import type { Materials } from './workshop.js';

export const codeSource: Source<CodePlan, Contents, CodeLine> = {
  schema: 'audit-code',
  fold: (plan, contents) => new CodeFold(plan, contents),
  sentences: CODE_SENTENCES,
  words: codeWords,
  compared,
  details: () => import('./details.js'),

  async prepare(input, common) {
    const { found, name, gold, template, bind, rows } = await requested(input, common);
    const golds = found.sample.map(({ cells }) => cellAt(cells, found.path));
    const language = languageFor(input, golds.map(languageOf));
    if (input.sandbox !== undefined) checkKnown('sandbox', input.sandbox, SANDBOX_NAMES);
    const { prefix = null, entry = null, precondition = null, database } = input;
    const columnOf = (column: string | null, option: string): string[] | undefined => {
      const path = column === null ? undefined : pathIn(found.columns, column);
      checkUsage(
        column === null || path,
        `${flagOf(option)}: ${unknownName('column', String(column), Object.keys(found.columns))}`,
      );
      return path;
    };
    const materials: Materials = {
      language,
      seed: common.seed,
      columns: {
        gold: found.path,
        prefix: columnOf(prefix, 'prefix'),
        entry: columnOf(entry, 'entry'),
        precondition: columnOf(precondition, 'precondition'),
      },
      known: language === 'sql' ? golds.flatMap((cell) => columnsIn(codeIn(cell).code)) : [],
      databaseOf:
        database === undefined
          ? undefined
          : databasesOf(
              database,
              String(input.dataset),
              found.sample.map(({ cells }) => cells),
            ),
    };
    const code = {
      name,
      gold,
      language,
      template,
      bind,
      rows,
      prefix,
      entry,
      precondition,
      database: database === undefined ? null : basename(database),
    };
    return {
      plan: { code },
      drawn: { digest: found.digest, rows: found.rows, path: found.path },
      contextNames: [...Object.keys(found.columns), 'gold'],
      scored: true,
      list: async () => (await import('./list.js')).listAnswers(input, found, materials),
      run: (session) => takeSteps(session, input, { ...common, code }, found, materials),
    };
  },
};

function languageFor(input: AnyInput, looks: (Language | undefined)[]): Language {
  const { answer } = input;
  checkUsage(
    [undefined, 'code', 'sql'].includes(answer),
    `--prefix, --entry, --precondition and --database do not apply to --answer ${answer}.`,
  );
  checkUsage(input.answers === undefined, '--answers does not apply to code or SQL.');
  const allowed = looks.filter((look) => look !== undefined && (answer !== 'code' || look !== 'sql'));
  const [commonest] = groupsOf(allowed, (look) => look).sort((a, b) => b.length - a.length)[0] ?? [];
  const language = answer === 'sql' ? 'sql' : (commonest ?? (input.database === undefined ? undefined : 'sql'));
  if (language === undefined) {
    const mend =
      'Check that --gold names the column of reference solutions. For code in another language, --answer open audits it as text, which tries no cheat and no mutant.';
    throw new MustfailError('input', `No gold in "${input.gold}" looks like Python or JavaScript. ${mend}`);
  }
  const misplaced = (
    language === 'sql' ? (['prefix', 'entry', 'precondition'] as const) : (['database'] as const)
  ).find((option) => input[option] !== undefined);
  checkUsage(
    misplaced === undefined,
    `${flagOf(String(misplaced))} does not apply to golds that are ${language === 'sql' ? 'SQL' : 'programs'}.`,
  );
  return language;
}
