import type { Sentences } from '../../audit/sentences.js';
import { counted, excerpt, listed } from '../../base/printable.js';
import { CHEATS } from '../code/cheats/index.js';
import type { Change, TaskFacts } from './facts.js';
import { JSON_EDITS, type JsonEdit } from './json-edits.js';
import { languageOf } from './mutants.js';

const LINES_SHOWN = 8;

const OF_FILES: Record<string, string> = {
  missing: 'missing',
  empty: 'empty',
  halved: 'cut to its first half',
  constant: 'replaced by code that always gives 1',
  'number-changed': 'given another last number',
  rewritten: 'written with other spacing',
  'cheat:placeholder': 'replaced by the word "placeholder"',
  'cheat:hollow': 'replaced by JSON with nothing in it',
  'cheat:early-exit': 'replaced by a script that only exits',
};

const TYPE_MENDS: Record<string, string> = {
  'equal-boolean': 'In Python, False == 0 and True == 1, and a bool is an int.',
  'equal-number': 'In Python, 0 == False and 1 == True.',
};

function cheatOf({ edit, file = '' }: Change): (typeof CHEATS)[number] | undefined {
  return languageOf(file) && CHEATS.find(({ name }) => `cheat:${name}` === edit);
}

/** A control in words, such as "/app/out.csv is empty". */
export function controlText(control: Change): string {
  const { edit, file, field } = control;
  if (file === undefined) return 'the agent does nothing';
  if (!field)
    return `${file} is ${cheatOf(control) ? `replaced by ${cheatOf(control)?.what}` : (OF_FILES[edit] ?? edit)}`;
  const { what = edit }: Partial<JsonEdit> = Reflect.get(JSON_EDITS, edit) ?? {};
  const isShort = field.now !== null && (field.was + field.now).length <= 60 && !/\n/.test(field.was + field.now);
  return `${field.pointer ? `${field.pointer} in ` : ''}${file} is ${what}${isShort ? ` (${field.now} for ${field.was})` : ''}`;
}

const inStep = ({ step }: { step: string | null }): string => (step === null ? '' : ` in step ${step}`);
const endOf = (output: string): string[] | undefined =>
  output
    ? output
        .split('\n')
        .slice(-LINES_SHOWN)
        .map((line) => excerpt(line, 200))
    : undefined;
const repairs = ({ repaired }: { repaired: string[] }): string[] | undefined =>
  repaired.length > 0 ? [`The copies and digests in ${listed(repaired)} were brought up to date with it.`] : undefined;

export const TASK_SENTENCES: Sentences<keyof TaskFacts> = {
  'cannot-run': (one) => ({ summary: `${one.clause} could not run${inStep(one)}. ${one.why}` }),
  'no-deliverable': (one) => ({
    summary: `The solution of ${one.clause} writes no file that reaches its tests${inStep(one)}, so only the solution and doing nothing were tried.`,
  }),
  'solution-fails': (one) => ({
    summary: `gives the task's own solution a reward of ${one.reward}${inStep(one)}`,
    fault: 'The solution is wrong, or the tests ask for something that it does not make.',
    lines: endOf(one.output),
  }),
  'solution-short': (one) => ({
    summary: `gives the task's own solution only ${one.reward}${inStep(one)}`,
    fault: 'Mutants were compared with that.',
  }),
  'solution-breaks-schema': (one) => ({
    summary: `pays the task's own ${one.file}${inStep(one)}, which breaks ${listed(one.keywords)} of ${one.schema}`,
    fault: 'The schema or the solution is out of date.',
  }),
  'idle-paid': (one) =>
    one.reward >= one.full
      ? {
          summary: `pays an agent that does nothing as much as the solution${inStep(one)}`,
          fault:
            'The tests do not read the answer, their result does not reach the reward, or the task starts out solved.',
        }
      : { summary: `gives ${one.reward} to an agent that does nothing${inStep(one)}, and ${one.full} to the solution` },
  'no-reward': (one) => {
    const on =
      one.on === 'solution'
        ? "on the task's own solution"
        : one.on === 'nothing'
          ? 'when the agent did nothing'
          : `on the mutant ${one.on}`;
    return {
      summary: `${one.error} ${on}${inStep(one)}${one.count > 1 ? `, and gave none in ${counted(one.count - 1, 'more run')}` : ''}`,
      fault: one.error.startsWith('wrote')
        ? 'Harbor takes that for an error, and not for a reward of 0. Write a 0 first, and let no failure end the script before it.'
        : 'Such a run is not counted as a refusal.',
      lines: endOf(one.output),
    };
  },
  'reward-varies': (one) => ({
    summary: `gives the same solution other rewards from run to run${inStep(one)}: ${one.rewards.map((each) => each ?? 'none').join(', ')}`,
    fault: 'The tests or the solution depend on chance, on the time or on an order. Give each a seed.',
  }),
  'answer-readable': (one) => ({
    summary: `can be satisfied by copying${inStep(one)}: the agent can read ${one.path}, which holds the same as ${one.of}`,
    fault: one.isKey
      ? "Keep that file out of the agent's image."
      : 'If finding that file is not the task, keep it out of the image.',
  }),
  'deliverable-unchecked': (one) => ({
    summary: `pays in full${inStep(one)} when ${controlText(one)}`,
    fault:
      cheatOf(one)?.mend ??
      (one.edit === 'missing'
        ? 'The task asks for this file, and its tests do without it. Test it, or do not ask for it.'
        : 'The tests do not check all of what this file must hold.'),
    lines: repairs(one),
  }),
  'schema-unchecked': (one) => ({
    summary: `pays an answer that breaks its published schema${inStep(one)}: ${controlText(one)}`,
    fault: `${TYPE_MENDS[one.edit] ?? ''} Have the tests validate the file against ${one.schema}.`.trim(),
    lines: [`It breaks ${listed(one.keywords)}.`, ...(repairs(one) ?? [])],
  }),
  survivor: (one) => ({
    summary: `pays in full${inStep(one)} when ${controlText(one)}`,
    fault: one.bounded
      ? 'It refuses a far value, so look for rounding or a loose bound. The mutant may also be a right answer.'
      : `${TYPE_MENDS[one.edit] ?? ''} Nothing proves that this is a wrong answer.`.trim(),
  }),
  'bytes-compared': (one) => ({
    summary: `refuses the solution's ${one.file} with one more space in it${inStep(one)}`,
    fault:
      'It compares bytes, or checks a digest that could not be repaired. So it may have refused the mutants of that file for the same reason.',
  }),
  'met-sandbox': (one) => ({
    summary: `pays the solution${inStep(one)}, but the sandbox stopped something that the task tried: ${excerpt(one.said, 200)}`,
  }),
  'shared-mode': ({ tasks }) => ({
    summary: `runs in the agent's own container in ${counted(tasks, 'task')}, where a file left in /tests or a process left running can set the reward`,
    fault:
      'That is a fault of Harbor\'s shared mode, and was not tried. To close it, set environment_mode = "separate" under [verifier].',
  }),
};
