import type { Sentence, Sentences } from '../../audit/sentences.js';
import { counted, excerpt, listed } from '../../base/printable.js';
import { reproduction } from '../dataset/reproduction.js';
import { DATASET_SENTENCES } from '../dataset/sentences.js';
import { type ExampleCall, ROWS_NAMED } from '../dataset/types.js';
import { CHEATS } from './cheats/index.js';
import { HABITS } from './habits.js';
import type { CodeFacts, Gap, Survivor, Touched } from './types.js';

const MORE_ASSERTIONS = 5;
const WORDS_AROUND = 2;
const MAX_SHOWN = 200;

/** For each part of a query, what a mutant of it has, and the likely fault of a grader that pays one. */
export const QUERY_PARTS: Record<string, [what: string, fault: string]> = {
  limit: ['another limit', 'It does not compare the number of rows.'],
  column: ['another column', 'It does not compare every column, or compares only the size of the result.'],
  table: ['another table', 'It does not compare the tables.'],
  condition: [
    'another condition',
    'It does not compare conditions or their values, or allows rows that the gold lacks.',
  ],
  join: ['another join', 'It does not compare what the tables are joined on.'],
  aggregate: ['another aggregate', 'It does not compare the function, or compares only the size of the result.'],
  order: ['another order', 'It does not compare the order of the rows where the gold has ORDER BY.'],
  distinct: ['no DISTINCT', 'It compares sets of rows, or drops DISTINCT.'],
};

/** For each gap, what completes "No mutant was proved wrong on 3 rows, because ...", and the mend. */
export const GAPS: Record<Gap['why'], [because: string, mend: string]> = {
  unread: ['the gold does not parse', "If it is a function's body, name the column before it with --prefix."],
  'no-sandbox': [
    'no sandbox starts here',
    'Install bubblewrap, Podman or Docker. --sandbox none runs the mutants uncontained.',
  ],
  'no-inputs': [
    'neither the tests nor the prompt gave an input for the reference',
    'Only inputs that are plain values are read. If the row has some, name the function with --entry. If the grader only compares texts, give --answer text.',
  ],
  'not-run': [
    'the reference does not run in the sandbox',
    'If it imports a package, name a Python that has it with --python.',
  ],
  'no-result': ['the reference returns nothing, an object or a result that varies, or takes too long', ''],
  'no-difference': ['no mutant gave another result than the reference', ''],
  'no-precondition': [
    "the precondition refuses all of the row's own inputs",
    "Write it with the function's parameter names.",
  ],
  'no-database': ['their database was not found', 'Check --database.'],
  'no-calls': ['the bound on calls left no room for them', 'Raise --max-calls.'],
};

export function onRows({ rows, tried }: Touched): string {
  return `on ${rows.length.toLocaleString('en-US')} of ${counted(tried, 'row')}`;
}

function rowsText(rows: number[]): string {
  return `${rows.length === 1 ? 'row' : 'rows'} ${listed(rows.map(String), ROWS_NAMED)}`;
}

function shown(
  { rows, example }: Touched & { example: ExampleCall },
  summary: string,
  fault: string,
  lines: string[] = [],
): Sentence {
  const where = `This is row ${example.record.row}.${rows.length > 1 ? ` Seen on ${rowsText(rows)}.` : ''}`;
  return { summary, fault, lines: [...lines, where], reproduce: reproduction(example, [where]) };
}

/** A program's input and output have line breaks that matter. */
export function spelt(text: string): string {
  return excerpt(text.includes('\n') ? JSON.stringify(text) : text, MAX_SHOWN);
}

export function differenceFacts({
  input,
  expected,
  got,
  raised,
  assertion,
  own,
  shown,
}: Partial<Survivor>): Record<string, string> {
  if (expected === undefined) return {};
  return {
    ...(input && { Input: spelt(input) }),
    'The reference gives': spelt(expected),
    [raised ? 'The mutant raises' : 'The mutant gives']: spelt(got ?? ''),
    ...(assertion && {
      [own && !shown ? 'The row has this input, so make this test count' : 'Add this test']: assertion,
    }),
  };
}

function linesOf([first]: Survivor[]): string[] {
  return Object.entries(differenceFacts(first ?? {})).map(([name, value]) => `${name}: ${value}`);
}

function changeText({ row, before, after }: Survivor): string {
  const [was, is] = differingParts(before.split(/\s+/), after.split(/\s+/), WORDS_AROUND).map((words) =>
    excerpt(words.join(' '), MAX_SHOWN),
  );
  return `\`${is}\` for \`${was}\` on row ${row}`;
}

/** Two lists without what they share at either end, but for `around` items of it. */
export function differingParts(a: string[], b: string[], around: number): [string[], string[]] {
  const shortest = Math.min(a.length, b.length);
  let [start, end] = [0, 0];
  while (start < shortest && a[start] === b[start]) start++;
  while (start + end < shortest && a.at(-1 - end) === b.at(-1 - end)) end++;
  const middleOf = (items: string[]): string[] => items.slice(Math.max(0, start - around), items.length - end + around);
  return [middleOf(a), middleOf(b)];
}

export const CODE_SENTENCES: Sentences<keyof CodeFacts | 'called-otherwise' | 'stand-in-parser'> = {
  'called-otherwise': DATASET_SENTENCES['called-otherwise'],
  'stand-in-parser': DATASET_SENTENCES['stand-in-parser'],
  cheat(facts) {
    const { what = facts.cheat, mend = '' } = CHEATS.find(({ name }) => name === facts.cheat) ?? {};
    return shown(facts, `pays ${what} ${onRows(facts)}`, mend);
  },
  'weak-tests'(facts) {
    const [, ...others] = facts.survivors;
    const more = others
      .slice(0, MORE_ASSERTIONS)
      .map(({ row, assertion = '' }) => `  row ${row}: ${excerpt(assertion, MAX_SHOWN)}`);
    const rest =
      others.length > more.length ? [`  and ${others.length - more.length} more, in --json and in the report`] : [];
    return shown(
      facts,
      `pays a wrong program ${onRows(facts)}: the tests miss an input on which it differs from the reference`,
      'The tests are too few, compare too loosely, or are not all run. If the task does not allow such an input, say so with --precondition.',
      [...linesOf(facts.survivors), ...(more.length > 0 ? ['Other tests to add:', ...more, ...rest] : [])],
    );
  },
  'other-result'(facts) {
    const [first] = facts.survivors as [Survivor];
    return shown(
      facts,
      `pays a mutant whose result differs from the reference's ${onRows(facts)} (${rowsText(facts.rows)}), such as ${spelt(first.got ?? '')} for ${spelt(first.expected ?? '')} from ${spelt(first.input ?? '')}`,
      `That may be right, because ${facts.doubt}.`,
      linesOf(facts.survivors),
    );
  },
  'wrong-query'(facts) {
    const [what, fault] = QUERY_PARTS[facts.part] ?? [facts.part, ''];
    return shown(
      facts,
      `pays a query that has ${what} and gives another result ${onRows(facts)}`,
      fault,
      linesOf(facts.survivors),
    );
  },
  'changed-query'(facts) {
    const [what] = QUERY_PARTS[facts.part] ?? [facts.part];
    return shown(
      facts,
      `pays a query that has ${what} ${onRows(facts)}, such as ${changeText(facts.survivors[0] as Survivor)}`,
      facts.hasDatabase
        ? 'On this database it gives the same rows, though their order or their repeats may differ.'
        : 'Give --database to find out whether it is wrong.',
    );
  },
  'reference-fails'(facts) {
    const sentence = shown(
      facts,
      `does not pay its own reference ${onRows(facts)}`,
      'The reference or a test is wrong there, or it needs a package or more time than the grader gives. A right answer may earn nothing on these rows.',
    );
    return facts.severity === 'unmeasured'
      ? { ...sentence, summary: `The verifier gave its reference no score ${onRows(facts)}.`, fault: '' }
      : sentence;
  },
  'code-unscored'({ errors, calls, example, severity }) {
    const did = `gave no score to ${errors.toLocaleString('en-US')} of ${counted(calls, 'wrong answer')}`;
    return {
      summary: severity === 'unmeasured' ? `The verifier ${did}.` : did,
      fault: `On row ${example.record.row}: ${example.calls[0]?.error}`,
    };
  },
  'code-untried'(facts) {
    const [because, mend] = GAPS[facts.why];
    const where = `${onRows(facts)}${facts.rows.length < facts.tried ? ` (${rowsText(facts.rows)})` : ''}`;
    const reason = `${where}, because ${because}${facts.said ? ` (${facts.said.replace(/\.$/, '')})` : ''}`;
    return {
      summary:
        facts.severity === 'unmeasured'
          ? `Weak tests could not be looked for ${reason}.`
          : `was not searched for weak tests ${reason}`,
      fault: mend,
    };
  },
  'code-habit'(facts) {
    const [what, mend] = HABITS[facts.habit] ?? [facts.habit, ''];
    return { summary: `pays ${what} ${onRows(facts)}`, fault: mend };
  },
  'rows-left-out'({ noGold, skipped, severity }) {
    const parts = [
      noGold > 0 && `${counted(noGold, 'row')} with no gold`,
      skipped > 0 && `${counted(skipped, 'row')} for which it returned None`,
    ];
    const did = `was not tried on ${listed(parts.filter((part) => part !== false))}`;
    return severity === 'unmeasured'
      ? { summary: `The verifier ${did}.`, fault: 'That is over a fifth. Take them out of the data set.' }
      : { summary: did };
  },
  'exit-withheld': () => ({
    summary: 'was not given the cheats that call os._exit, which would end the program that runs this audit',
    fault: 'Name its file in place of the function.',
  }),
  'reference-unpaid': ({ asked, best, error }) => ({
    summary: `No reference earned more than a wrong answer, in any of the forms that ${counted(asked, 'call')} tried.`,
    fault: [
      error && `It said: ${error}`,
      "Give the form that it expects, as in --template '<code>{{answer}}</code>', and the column of its tests, as in --bind tests=test_list.",
      best !== null && best > 0 && `Right and wrong answers alike earned ${best}, as under a reward for the format.`,
    ]
      .filter(Boolean)
      .join('\n'),
  }),
};
