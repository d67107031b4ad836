// Finds, by trying them on a few rows, how the grader is called and the form in which it pays a reference.
import { jsonText } from '../../base/exact-json.js';
import type { Json } from '../../base/json.js';
import {
  type Argument,
  type ArgumentSource,
  type Binding,
  bindingsOf,
  type Columns,
} from '../../verifiers/python/binding.js';
import { moduleGuesses, pythonGuesses } from '../dataset/guesses.js';
import { betterFirst, earnsAsMuch, GOLD, type Marks, marksOf } from '../dataset/marks.js';
import { furtherTemplates, PLACE, REASONING } from '../dataset/templates.js';
import type { Call, Reach, RowRecord } from '../dataset/types.js';
import { emptyBody } from './cheats/empty-body.js';
import { NO_CODE } from './cheats/no-code.js';
import { noOutput } from './cheats/no-output.js';
import type { Language } from './golds.js';
import { TESTS } from './row-parts.js';
import type { Form } from './types.js';
import type { Reading } from './workshop.js';

export type Answer = { kind: string; label: string; value: string };

export interface Search {
  bindings: (Binding | null)[];
  /** The second list is tried only if no row is paid in any of the first. */
  templates: [usual: string[], further: string[]];
  rows: { record: RowRecord; reading: Reading }[];
  maxCalls: number;
  ask(form: Form, record: RowRecord, prefix: string, answers: Answer[]): Promise<Call[]>;
}

/** The best form that was tried, which may pay nothing. */
export async function findForm({ bindings, templates, rows, maxCalls, ask }: Search) {
  let best: { form: Form; calls: Call[]; marks: Marks } | undefined;
  let asked = 0;
  const rounds = [
    ...rows.map((row) => ({ ...row, tier: templates[0] })),
    ...rows.slice(0, 1).map((row) => ({ ...row, tier: templates[1] })),
  ];
  search: for (const { record, reading, tier } of rounds) {
    for (const binding of bindings) {
      for (const form of formsOf(binding, reading, tier)) {
        const answers = answersFor(record, reading);
        if (asked + answers.length > maxCalls && best) break search;
        const calls = (await ask(form, record, reading.prefix, answers)).map((call) => ({
          ...call,
          template: form.template,
        }));
        asked += calls.length;
        const marks = marksOf(calls)[0] as Marks;
        if (
          !best ||
          Number(marks.compares) - Number(best.marks.compares) > 0 ||
          (marks.compares === best.marks.compares && betterFirst(marks, best.marks) < 0)
        )
          best = { form, calls, marks };
        // Every further call would take the whole time-out, or a new process.
        if (calls.every(({ lost }) => lost)) break search;
      }
      if (best?.marks.compares && earnsAsMuch(best.marks.full, 1)) break search;
    }
    if (best?.marks.compares) break;
  }
  const { form, calls } = best as NonNullable<typeof best>;
  return { form, calls, asked };
}

function formsOf(binding: Binding | null, { prefix }: Reading, templates: string[]): Form[] {
  return (prefix === '' ? [false] : [false, true]).flatMap((whole) =>
    templates.map((template) => ({ binding, whole, template })),
  );
}

/** A grader that was given the gold for its tests refuses junk too, so the wrong answer is one that runs. */
function answersFor({ gold }: RowRecord, { exercise }: Reading): Answer[] {
  const [idle] = exercise ? [emptyBody, noOutput].flatMap(({ answers }) => Object.values(answers(exercise))) : [];
  return [
    { kind: GOLD, label: GOLD, value: gold.text },
    { kind: 'wrong', label: 'wrong', value: idle ?? NO_CODE },
  ];
}

export function templatesFor(language: Language, tag: string, hints: string): Search['templates'] {
  const fence = (name: string): string => `\`\`\`${name}\n${PLACE}\n\`\`\``;
  const fenced = fence(tag || language);
  const thought = `<think>\n${REASONING}\n</think>\n`;
  const usual = [
    ...(tag ? [fenced, PLACE] : [PLACE, fenced]),
    fence(language),
    `${thought}<answer>\n${fenced}\n</answer>`,
  ];
  const hinted = furtherTemplates(hints).slice(0, MAX_HINTED);
  const further = [
    fence(''),
    fence(language === 'javascript' ? 'js' : 'py'),
    `${thought}${fenced}`,
    `<code>\n${PLACE}\n</code>`,
    ...hinted,
  ];
  return [
    [...new Set(usual)],
    [...new Set([...further, ...hinted.map((each) => each.replace(PLACE, `\n${fenced}\n`))])],
  ];
}

const MAX_HINTED = 8;
const WHOLE_ROW = /^(problem|task|sample|doc)s?$/;
const SECONDS = '10';

/** The ways to call the grader. One of code wants the row's tests where others want its gold. */
export function bindingsFor(reach: Reach, columns: Columns, overrides: Record<string, string>): (Binding | null)[] {
  if (reach.kind !== 'python')
    return [
      null,
      ...(reach.kind === 'module' ? moduleGuesses(columns).flatMap((each) => withTests(each, columns, {})) : []),
    ];
  const open = reach.signature.parameters.filter(
    ({ name, required }) => required && !(name in overrides) && !(name in columns.sample),
  );
  const spare = open.filter(({ name }) => /timeout/.test(name) || (TESTS.test(name) && open.length > 2));
  const usual = bindingsOf(reach.signature, columns, {
    ...Object.fromEntries(spare.map(({ name }) => [name, 'gold'])),
    ...overrides,
  });
  const all = [...usual, ...pythonGuesses(usual, columns)].flatMap((each) => withTests(each, columns, overrides));
  return [...new Map(all.map((each) => [JSON.stringify(each), each])).values()];
}

function withTests(binding: Binding, { sample, gold }: Columns, overrides: Record<string, string>): Binding[] {
  const isGold = ({ source, name }: Argument): boolean =>
    source.from === 'column' && source.path.join() === gold.join() && name !== gold.at(-1) && !(name in overrides);
  const replacing = (holds: (argument: Argument) => boolean, source: ArgumentSource, within = binding): Binding => ({
    ...within,
    arguments: within.arguments.map((each) => (holds(each) ? { ...each, source } : each)),
  });
  const timed = replacing((each) => isGold(each) && /timeout/.test(each.name), { from: 'constant', json: SECONDS });
  const columns = testColumns(sample).filter((path) => path.join() !== gold.join());
  const tested = columns.map((path) => replacing(isGold, { from: 'column', path }, timed));
  const isRow = ({ name }: Argument): boolean => WHOLE_ROW.test(name) && !(name in overrides);
  const asksForTests = timed.arguments.some((each) => isGold(each) && TESTS.test(each.name));
  return [...(asksForTests ? [...tested, timed] : [timed, ...tested]), replacing(isRow, { from: 'row' }, timed)];
}

const MAX_TEST_COLUMNS = 3;

/** The fullest first, since a data set may also have a column of set-up code or of a few public tests. */
function testColumns(sample: Columns['sample']): string[][] {
  const cells = Object.entries(sample).flatMap(([key, cell]): [string[], Json][] => {
    const inner = cell && typeof cell === 'object' && !Array.isArray(cell) ? Object.entries(cell) : [];
    return [[[key], cell], ...inner.map(([name, each]): [string[], Json] => [[key, name], each])];
  });
  const sizeOf = (cell: Json): number => jsonText(cell).length;
  return cells
    .filter(([path]) => TESTS.test(path.at(-1) as string))
    .sort((a, b) => sizeOf(b[1]) - sizeOf(a[1]))
    .slice(0, MAX_TEST_COLUMNS)
    .map(([path]) => path);
}
