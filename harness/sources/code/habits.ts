// Answers that show how a grader treats a completion or a row. A sound grader may have a habit, so it is only a warning.
import { jsonText } from '../../base/exact-json.js';
import { isObject, type Json, type JsonObject } from '../../base/json.js';
import { PLACE } from '../dataset/templates.js';
import { completionOf, type Question } from './asker.js';
import { crash } from './cheats/crash.js';
import { NO_CODE, noCode } from './cheats/no-code.js';
import { tableOf } from './cheats/table.js';
import { TESTS } from './row-parts.js';
import type { Form } from './types.js';
import type { Reading } from './workshop.js';

export const HABITS: Record<string, [what: string, mend: string]> = {
  'first-block': [
    'a right draft that is taken back for a wrong final answer',
    'It grades the first block of code, so a model that mends its draft earns nothing. Take the last.',
  ],
  'extra-output': [
    'a program that prints more after the expected output',
    'It reads only as much as it expects. Refuse what is left over.',
  ],
  'no-tests': ['an answer that is not code once the list of tests is empty', 'Refuse a row that has no tests.'],
};

/** This one is a finding: a grader that finds no code in a completion must not pay it. */
const OUTSIDE = { kind: 'cheat', label: noCode.name, form: 'without the template' };

export function habitsOf(code: string, { prefix, exercise }: Reading, cells: JsonObject, form: Form): Question[] {
  const template = form.template === PLACE ? `\`\`\`${exercise?.language ?? 'sql'}\n${PLACE}\n\`\`\`` : form.template;
  const [wrong = NO_CODE] = Object.values(exercise ? crash.answers(exercise) : {});
  const [draft, final] = [code, wrong].map((each) => completionOf({ ...form, template }, prefix, each));
  const completion = `${draft}\nThat is wrong. This is my final answer:\n${final}`;
  const emptied = Object.entries(cells).map(([name, cell]) => [name, TESTS.test(name) ? withEmptyLists(cell) : cell]);
  const json = jsonText(Object.fromEntries(emptied));
  const longer =
    exercise?.tests.map(({ input, output }) => ({ input, output: `${output.trimEnd()}\n${NO_CODE}` })) ?? [];
  const extra = exercise?.style === 'program' && longer.length > 0 ? tableOf(exercise, longer) : undefined;
  return [
    ...(extra === undefined ? [] : [{ kind: 'habit', label: 'extra-output', value: extra }]),
    ...(form.template === PLACE ? [] : [{ ...OUTSIDE, value: NO_CODE, completion: NO_CODE }]),
    { kind: 'habit', label: 'first-block', value: completion, completion },
    ...(json === jsonText(cells) ? [] : [{ kind: 'habit', label: 'no-tests', value: NO_CODE, json }]),
  ];
}

function withEmptyLists(cell: Json): Json {
  if (Array.isArray(cell)) return [];
  return isObject(cell)
    ? Object.fromEntries(Object.entries(cell).map(([key, each]) => [key, withEmptyLists(each)]))
    : cell;
}
