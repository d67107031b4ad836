// A data set whose golds are programs or queries, as the source of an audit's controls.
import { basename } from 'node:path';
import type { Exchange } from '../../../recorder/types.js';
import type { AnyInput } from '../../audit/request.js';
import type { Caller, Session, Source } from '../../audit/source.js';
import type { AuditPlan } from '../../audit/types.js';
import { MustfailError } from '../../base/error.js';
import { groupsOf } from '../../base/maps.js';
import { unknownName } from '../../base/nearest.js';
import { createRandom } from '../../base/random.js';
import { pathIn } from '../../base/table/columns.js';
import { checkKnown, checkUsage, flagOf } from '../../base/usage.js';
import { SANDBOX_NAMES } from '../../sandbox/types.js';
import { callAll, graderOf } from '../dataset/asker.js';
import { pathsOfBinding, pathsOfContext, withOnly } from '../dataset/given.js';
import { marksOf, pays } from '../dataset/marks.js';
import { hintsOf, reachOf, requested } from '../dataset/request.js';
import { cellAt, type Row, rowsOf, type Survey } from '../dataset/rows.js';
import { fill } from '../dataset/templates.js';
import type { Contents, Reach, RowRecord } from '../dataset/types.js';
import { CHEATS } from './cheats/index.js';
import { databasesOf } from './databases.js';
import { bindingsFor, findForm, templatesFor } from './find-form.js';
import { CodeFold } from './fold.js';
import { codeIn, type Language, languageOf } from './golds.js';
import { judgeRow } from './judge.js';
import { columnsIn } from './languages/sql.js';
import { CODE_SENTENCES } from './sentences.js';
import { type Question, tryRow } from './try-row.js';
import type { CodeCall, CodeLine, CodePlan, Form, RowLine, SetupLine } from './types.js';
import { codeWords } from './words.js';
import { findSite, type Materials, type Site, type Workshop } from './workshop.js';

const ROWS_FOR_FORM = 4;
/** A cheat on the harness that this many rows refuse is tried on no more. */
const FIRST_ROWS = 8;
const ROWS_A_BLOCK = 64;
/** Under a bound on calls it is better to try a few rows in full than many in part. */
const CALLS_A_ROW = 24;

type Plan = AuditPlan & CodePlan;

export const codeSource: Source<CodePlan, Contents, CodeLine> = {
  schema: 'audit-code',
  fold: (plan, contents) => new CodeFold(plan, contents),
  sentences: CODE_SENTENCES,
  words: codeWords,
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
      run: (session) => run(session, input, { ...common, code }, found, materials),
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
      'Check that --gold names the column of reference solutions. For code in another language, give --answer open.';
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

async function run(session: Session<CodeLine>, input: AnyInput, plan: Plan, found: Survey, materials: Materials) {
  const { path } = found;
  const allRows = async function* (): AsyncGenerator<Row> {
    for await (const batch of rowsOf(String(input.dataset), plan.code.gold)) yield* batch;
  };
  const recordOf = ({ row, json, cells }: Row): RowRecord => ({
    row,
    json,
    gold: { text: codeIn(cellAt(cells, path)).code, type: 'text' },
  });
  const [withGold, files] = [[] as number[], new Set<string>()];
  for await (const row of allRows()) {
    if (recordOf(row).gold.text.trim() !== '') withGold.push(row.row);
    const file = materials.databaseOf?.(row.cells);
    if (file) files.add(file);
  }
  checkUsage(
    withGold.length > 0,
    `No row has code in "${plan.code.gold}". Name the column of reference solutions with --gold.`,
  );

  const site = await findSite(input, materials, [...files]);
  const workshops = new Map<Caller, Workshop>();
  const workshopOf = (caller: Caller): Workshop =>
    workshops.get(caller) ?? (workshops.set(caller, site.open()).get(caller) as Workshop);
  try {
    const [setup] = (await session.steps([null], async (_, caller) => {
      const sample = createRandom(plan.seed, 'rows for the form').shuffle(
        found.sample.filter(({ row }) => withGold.includes(row)),
      );
      const rows = [];
      for (const row of sample.slice(0, ROWS_FOR_FORM))
        rows.push({ record: recordOf(row), reading: await workshopOf(caller).read(row, recordOf(row).gold.text) });
      const line = await setUp(input, plan, found, { caller, rows, site, observed: session.observed });
      return { ...line, noGold: found.rows - withGold.length };
    })) as [SetupLine];
    const [marks] = marksOf(setup.calls);
    if (!marks || !pays(marks)) return null;

    const callsLeft = (plan.maxCalls ?? Number.POSITIVE_INFINITY) - setup.asked;
    const count = Math.min(plan.code.rows ?? withGold.length, Math.max(1, Math.floor(callsLeft / CALLS_A_ROW)));
    const drawn = createRandom(plan.seed, 'rows of code').shuffle(withGold).slice(0, count);
    const chosen = new Set(plan.control === null ? drawn : [Number(plan.control.replace('row-', ''))]);
    const given = [path, ...(setup.form.binding ? pathsOfBinding(setup.form.binding) : pathsOfContext(input))];
    const maxCalls = Math.floor(callsLeft / chosen.size);
    let cheats = CHEATS.filter(({ name }) => !setup.withheld.includes(name));
    let isFirst = true;
    for await (const block of blocksOf(allRows(), chosen)) {
      const take = async (row: Row, caller: Caller): Promise<RowLine> => {
        const record = recordOf(row);
        const reading = await workshopOf(caller).read(row, record.gold.text);
        const { ask, exchanges } = askerOf(caller, path, session.observed);
        const line = await tryRow(record, reading, {
          cheats,
          bar: marks.bar,
          maxCalls,
          ask: (questions) => ask(setup.form, record, reading.prefix, questions),
        });
        return {
          ...line,
          record: { ...record, json: withOnly(record.json, given) },
          ...(session.observed && { exchanges }),
        };
      };
      const rows = ((await session.steps(block, take, chosen.size + 1)) as RowLine[]).map((line) =>
        judgeRow(line, marks.bar),
      );
      const isRefused = (name: string): boolean =>
        rows.some(({ cheats }) => cheats.has(name)) && !rows.some(({ cheats }) => cheats.get(name));
      if (isFirst) cheats = cheats.filter(({ name, ofHarness }) => !(ofHarness && isRefused(name)));
      isFirst = false;
    }
    return null;
  } finally {
    await Promise.all([...workshops.values()].map(({ close }) => close()));
  }
}

async function* blocksOf(rows: AsyncIterable<Row>, chosen: Set<number>): AsyncGenerator<Row[]> {
  let [block, size] = [[] as Row[], FIRST_ROWS];
  for await (const row of rows) {
    if (!chosen.has(row.row) || block.push(row) < size) continue;
    yield block;
    [block, size] = [[], ROWS_A_BLOCK];
  }
  if (block.length > 0) yield block;
}

interface AtHand {
  caller: Caller;
  rows: Parameters<typeof findForm>[0]['rows'];
  site: Site;
  observed: boolean;
}

async function setUp(
  input: AnyInput,
  plan: Plan,
  { columns, path, sample }: Survey,
  { caller, rows, site, observed }: AtHand,
) {
  const { language, template, bind } = plan.code;
  const signature = await graderOf(caller)?.signature();
  const reach: Reach = signature ? { kind: 'python', signature } : reachOf(input);
  checkUsage(signature || input.bind === undefined, '--bind is for the parameters of a Python function.');
  const first = sample[0] as Row;
  const { ask, exchanges } = askerOf(caller, path, observed);
  const found = await findForm({
    bindings: bindingsFor(reach, { sample: columns, gold: path }, bind),
    templates:
      template === null
        ? templatesFor(language, codeIn(cellAt(first.cells, path)).tag, hintsOf(first, input))
        : [[template], []],
    rows,
    maxCalls: (plan.maxCalls ?? Number.POSITIVE_INFINITY) / 2,
    ask,
  });
  // A function that evaluates the answer in this process would end the audit, and with the status of a pass.
  const sharesProcess = reach.kind === 'function' && language === 'javascript';
  const withheld = CHEATS.filter(({ exits }) => exits && sharesProcess).map(({ name }) => name);
  return {
    reach,
    sandbox: site.sandbox.kind,
    whyNone: site.sandbox.whyNone,
    ...found,
    withheld,
    ...(observed && { exchanges }),
  };
}

function askerOf(caller: Caller, path: string[], observed: boolean) {
  const exchanges: Exchange[] = [];
  async function ask(
    { binding, whole, template }: Form,
    record: RowRecord,
    prefix: string,
    questions: Question[],
  ): Promise<CodeCall[]> {
    const asked = questions.map(({ kind, value }) => ({
      kind,
      record,
      completion: fill(template, whole ? prefix + value : value),
    }));
    const calls = [];
    for (const batch of graderOf(caller) && !observed ? [asked] : asked.map((one) => [one])) {
      const made = await callAll(batch, caller, binding, path);
      calls.push(...made.calls);
      exchanges.push(...(made.exchanges ?? []));
    }
    return calls.map((call, place) => ({ ...call, ...(questions[place] as Question) }));
  }
  return { ask, exchanges };
}
