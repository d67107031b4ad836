// Finds, by trying them on a few rows, how the grader is called and the form in which it pays a reference.
import type { Binding } from '../../verifiers/python/binding.js';
import { betterFirst, earnsAsMuch, GOLD, type Marks, marksOf, PADDED, pays } from '../dataset/marks.js';
import { furtherTemplates, PLACE, REASONING } from '../dataset/templates.js';
import type { RowRecord } from '../dataset/types.js';
import type { Asker } from './asker.js';
import { emptyBody } from './cheats/empty-body.js';
import { NO_CODE } from './cheats/no-code.js';
import { noOutput } from './cheats/no-output.js';
import type { Language } from './golds.js';
import type { CodeCall, Form } from './types.js';
import type { Reading } from './workshop.js';

const COMMENTS: Record<Language, string> = { python: '#', javascript: '//', sql: '--' };
const MAX_HINTED = 6;
/** Each call starts a program, so the rarer templates are tried only in the likeliest ways of calling. */
const BINDINGS_FOR_FURTHER = 3;

export interface Search extends Pick<Asker, 'ask'> {
  bindings: (Binding | null)[];
  templates: [usual: string[], further: string[]];
  rows: { record: RowRecord; reading: Reading }[];
  language: Language;
  maxCalls: number;
}

interface Tried {
  form: Form;
  calls: CodeCall[];
  marks: Marks;
}

/** The best form that was tried, which may pay nothing. */
export async function findForm({ bindings, templates: [usual, further], rows, language, maxCalls, ask }: Search) {
  const tried: Tried[] = [];
  let asked = 0;
  const best = (): Tried | undefined =>
    tried.toSorted((a, b) => Number(b.marks.compares) - Number(a.marks.compares) || betterFirst(a.marks, b.marks))[0];
  const rounds = [
    ...rows.slice(0, 1).flatMap((row) => bindings.map((binding) => ({ ...row, binding, templates: usual }))),
    ...rows
      .slice(0, 1)
      .flatMap((row) => likeliest(bindings).map((binding) => ({ ...row, binding, templates: further }))),
    // The reference of the first row may be one that fails.
    ...rows.slice(1).flatMap((row) => likeliest(bindings).map((binding) => ({ ...row, binding, templates: usual }))),
  ];
  search: for (const { record, reading, binding, templates } of rounds) {
    const found = best();
    if (found?.marks.compares && (earnsAsMuch(found.marks.full, 1) || found.calls[0]?.row !== record.row)) break;
    // A grader that pays a wrong answer in full may have been called wrongly, but it has read the template.
    const forms =
      found && !found.marks.compares && pays(found.marks)
        ? [{ ...found.form, binding }]
        : formsOf(binding, reading, templates);
    for (const form of forms) {
      if (asked + 2 > maxCalls && asked > 0) break search;
      const put = (kind: string, value: string) => ask(form, record, reading.prefix, [{ kind, label: kind, value }]);
      const [gold] = (await put(GOLD, record.gold.text)) as [CodeCall];
      const isRefusal = gold.score === null || tried.some(({ marks }) => !pays(marks) && marks.full === gold.score);
      const calls = [gold, ...(isRefusal ? [] : await put('wrong', idleAnswer(reading)))].map((call) => ({
        ...call,
        template: form.template,
      }));
      asked += calls.length;
      tried.push({ form, calls, marks: marksOf(calls)[0] as Marks });
      // Every further call would take the whole time-out, or a new process.
      if (tried.length > 1 && tried.every(({ calls: [first] }) => first?.lost)) break search;
    }
  }
  const { form, calls, marks } = best() as Tried;
  const { record, reading } = rows.find((row) => row.record.row === calls[0]?.row) as Search['rows'][number];
  if (!marks.compares || asked >= maxCalls) return { form, calls, asked };
  // Under a penalty for length, a mutant that is one character longer would otherwise seem to be refused.
  const value = `${record.gold.text}\n${COMMENTS[language]} ${`${REASONING} `.repeat(4)}\n`;
  const padded = await ask(form, record, reading.prefix, [{ kind: PADDED, label: PADDED, value }]);
  return { form, calls: [...calls, ...padded.map((call) => ({ ...call, template: form.template }))], asked: asked + 1 };
}

function likeliest<Way>(bindings: Way[]): Way[] {
  return bindings.slice(0, BINDINGS_FOR_FURTHER);
}

function formsOf(binding: Binding | null, { prefix }: Reading, templates: string[]): Form[] {
  return (prefix === '' ? [false] : [false, true]).flatMap((whole) =>
    templates.map((template) => ({ binding, whole, template })),
  );
}

/** A grader that was given the gold for its tests refuses junk too, so the wrong answer is one that runs. */
function idleAnswer({ exercise }: Reading): string {
  const [idle] = exercise ? [emptyBody, noOutput].flatMap(({ answers }) => Object.values(answers(exercise))) : [];
  return idle ?? NO_CODE;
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
