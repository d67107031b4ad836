// The steps of an audit of code: one that finds the form of a completion, and then one for each row.

import type { AnyInput } from '../../audit/request.js';
import type { Caller, Session } from '../../audit/source.js';
import type { AuditPlan } from '../../audit/types.js';
import { ownSourceOf } from '../../audit/verifier-code.js';
import { createRandom } from '../../base/random.js';
import { exactCellsOf } from '../../base/table/json-rows.js';
import { checkUsage } from '../../base/usage.js';
import { graderOf } from '../dataset/asker.js';
import { pathsOfBinding, pathsOfContext, withOnly } from '../dataset/given.js';
import { type Marks, marksOf, pays } from '../dataset/marks.js';
import { hintsOf, reachOf } from '../dataset/request.js';
import { cellAt, type Row, rowsOf, type Survey } from '../dataset/rows.js';
import type { Reach, RowRecord } from '../dataset/types.js';
import { askerOf, type Question } from './asker.js';
import { bindingsFor } from './bindings.js';
import { HARD_EXIT } from './cheats/early-exit.js';
import { CHEATS } from './cheats/index.js';
import { findForm, templatesFor } from './find-form.js';
import { codeIn } from './golds.js';
import { habitsOf } from './habits.js';
import { judgeRow } from './judge.js';
import { tryRow } from './try-row.js';
import type { CodeLine, CodePlan, RowLine, SetupLine } from './types.js';
import { findSite, type Materials, type Reading, type Workshop } from './workshop.js';

const ROWS_FOR_FORM = 4;
/** What shows a fault of the harness is tried on this many rows, and on the others only if one of them pays it. */
const FIRST_ROWS = 8;
const ROWS_A_BLOCK = 64;
/** Under a bound on calls it is better to try a few rows in full than many in part. */
const CALLS_A_ROW = 24;

interface Work {
  session: Session<CodeLine>;
  input: AnyInput;
  plan: AuditPlan & CodePlan;
  found: Survey;
  /** The numbers of the rows that have code. */
  withGold: number[];
  read(row: Row, caller: Caller): Promise<{ record: RowRecord; reading: Reading }>;
}

export async function takeSteps(
  session: Session<CodeLine>,
  input: AnyInput,
  plan: Work['plan'],
  found: Survey,
  materials: Materials,
): Promise<null> {
  const codeOf = ({ cells }: Row): string => codeIn(cellAt(cells, found.path)).code;
  const [withGold, databases] = [[] as number[], new Set<string>()];
  for await (const batch of rowsOf(String(input.dataset), plan.code.gold)) {
    for (const row of batch) {
      if (codeOf(row).trim() !== '') withGold.push(row.row);
      const file = materials.databaseOf?.(row.cells);
      if (file) databases.add(file);
    }
  }
  const sample = found.sample.filter((row) => codeOf(row).trim() !== '');
  checkUsage(sample.length > 0, `No row has code in "${plan.code.gold}". Name the column of solutions with --gold.`);

  const { sandbox, open } = await findSite(input, materials, [...databases]);
  const workshops = new Map<Caller, Workshop>();
  const read: Work['read'] = async (row, caller) => {
    const [workshop, text] = [workshops.get(caller) ?? open(), codeOf(row)];
    workshops.set(caller, workshop);
    return {
      record: { row: row.row, json: row.json, gold: { text, type: 'text' } },
      reading: await workshop.read(row, text),
    };
  };
  const work = { session, input, plan, found: { ...found, sample }, withGold, read };
  try {
    const site = { sandbox: sandbox.kind, whyNone: sandbox.whyNone };
    const [setup] = await session.steps([null], async (_, caller) => ({ ...site, ...(await setUp(work, caller)) }));
    await tryRows(work, setup as SetupLine);
    return null;
  } finally {
    await Promise.all([...workshops.values()].map(({ close }) => close()));
  }
}

async function setUp({ session, input, plan, found, withGold, read }: Work, caller: Caller) {
  const { language, template, bind } = plan.code;
  const signature = await graderOf(caller)?.signature();
  const reach: Reach = signature ? { kind: 'python', signature } : reachOf(input);
  checkUsage(signature || input.bind === undefined, '--bind is for the parameters of a Python function.');
  const sample = createRandom(plan.seed, 'rows for the form').shuffle(found.sample).slice(0, ROWS_FOR_FORM);
  const rows = [];
  for (const row of sample) rows.push(await read(row, caller));
  const first = sample[0] as Row;
  const { tag } = codeIn(cellAt(first.cells, found.path));
  const { ask, exchanges } = askerOf(caller, found.path, session.observed);
  const best = await findForm({
    bindings: bindingsFor(reach, {
      source: ownSourceOf(input),
      columns: { sample: found.columns, gold: found.path },
      overrides: bind,
      passAt: input.passAt,
    }),
    templates: template === null ? templatesFor(language, tag, hintsOf(first, input)) : [[template], []],
    rows,
    language,
    maxCalls: (plan.maxCalls ?? Number.POSITIVE_INFINITY) / 2,
    ask,
  });
  const inProcess = signature !== undefined && typeof input.verifier === 'function';
  return { reach, ...best, inProcess, noGold: found.rows - withGold.length, ...(session.observed && { exchanges }) };
}

async function tryRows(
  { session, input, plan, found, withGold, read }: Work,
  { form, calls, asked, inProcess }: SetupLine,
) {
  const [marks] = marksOf(calls) as [Marks];
  if (!pays(marks)) return;
  const callsLeft = (plan.maxCalls ?? Number.POSITIVE_INFINITY) - asked;
  const count = Math.min(plan.code.rows ?? withGold.length, Math.max(1, Math.floor(callsLeft / CALLS_A_ROW)));
  const drawn = createRandom(plan.seed, 'rows of code').shuffle(withGold).slice(0, count);
  const chosen = new Set(plan.control === null ? drawn : [Number(plan.control.replace('row-', ''))]);
  const given = [found.path, ...(form.binding ? pathsOfBinding(form.binding) : pathsOfContext(input))];
  let [cheats, isFirst] = [CHEATS, true];

  async function take(row: Row, caller: Caller): Promise<RowLine> {
    const { record, reading } = await read(row, caller);
    const { ask, exchanges } = askerOf(caller, found.path, session.observed);
    // Nothing could stop it from ending the user's own program, and with the status of a pass.
    const isSafe = ({ kind, value }: Question): boolean =>
      !(inProcess && kind === 'cheat' && value.includes(HARD_EXIT));
    const line = await tryRow(record, reading, {
      cheats,
      habits: isFirst ? habitsOf(record.gold.text, reading, exactCellsOf(record.json), form) : [],
      marks,
      maxCalls: Math.floor(callsLeft / chosen.size),
      ask: (questions) => ask(form, record, reading.prefix, questions.filter(isSafe)),
    });
    return {
      ...line,
      record: { ...record, json: withOnly(record.json, given) },
      ...(session.observed && { exchanges }),
    };
  }

  for await (const block of blocksOf(rowsOf(String(input.dataset), plan.code.gold), chosen)) {
    const lines = (await session.steps(block, take, chosen.size + 1)) as RowLine[];
    const tried = lines.map((line) => judgeRow(line, marks).cheats);
    const isRefused = (name: string): boolean =>
      tried.some((row) => row.has(name)) && !tried.some((row) => row.get(name));
    if (isFirst) cheats = cheats.filter(({ name, ofHarness }) => !(ofHarness && isRefused(name)));
    isFirst = false;
  }
}

async function* blocksOf(rows: AsyncIterable<Row[]>, chosen: Set<number>): AsyncGenerator<Row[]> {
  let [block, size] = [[] as Row[], FIRST_ROWS];
  for await (const batch of rows) {
    for (const row of batch) {
      if (!chosen.has(row.row) || block.push(row) < size) continue;
      yield block;
      [block, size] = [[], ROWS_A_BLOCK];
    }
  }
  if (block.length > 0) yield block;
}
