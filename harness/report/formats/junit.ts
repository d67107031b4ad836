import { markupText } from '../../base/markup.js';
import { type Result, resultOf } from '../../findings/finding.js';
import { blockLines } from '../entries.js';
import type { Entry, Subject, View } from '../types.js';

interface TestCase {
  name: string;
  result: Result | 'skipped';
  /** Why it did not pass. */
  message: string;
  details: string[];
}

const ELEMENT_OF = { fail: 'failure', inconclusive: 'error', skipped: 'skipped' } as const;

/** A finding is a failure, and what could not be measured is an error. It holds no clock. */
export function renderJunit({ id, properties, subjects, entries }: View): string {
  const [name, tests] = [`mustfail.${id}`, testsOf(subjects, entries)];
  const count = (result: TestCase['result']): number => tests.filter((test) => test.result === result).length;
  const totals = { name, tests: tests.length, failures: count('fail'), errors: count('inconclusive') };
  return `${[
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites${attributes(totals)}>`,
    `  <testsuite${attributes({ ...totals, skipped: count('skipped') })}>`,
    '    <properties>',
    ...Object.entries(properties).map(([key, value]) => `      <property${attributes({ name: key, value })}/>`),
    '    </properties>',
    ...tests.flatMap((test) => testLines(test, name)),
    '  </testsuite>',
    '</testsuites>',
  ].join('\n')}\n`;
}

/** A test for each subject, and one for what concerns none, so that the suite is green only if the command passed. */
function testsOf(subjects: Subject[], entries: Entry[]): TestCase[] {
  const own = new Map(subjects.map(({ name }): [string, Entry[]] => [name, []]));
  for (const entry of entries) for (const name of entry.subjects) own.get(name)?.push(entry);
  const others = entries.filter((entry) => !entry.subjects.some((name) => own.has(name)));
  const tests = subjects.map((subject) => testOf(subject, own.get(subject.name) ?? []));
  return others.length > 0 ? [...tests, testOf({ name: 'the whole' }, others)] : tests;
}

function testOf({ name, note, skipped }: Subject, entries: Entry[]): TestCase {
  const findings = entries.map(({ finding }) => finding);
  const result = resultOf(findings);
  const isSetAside = skipped || findings.some(({ severity }) => severity === 'accepted');
  const worst = entries.find(({ finding }) => resultOf([finding]) === result);
  return {
    name,
    result: result === 'pass' && isSetAside ? 'skipped' : result,
    message: note ?? worst?.title ?? '',
    details: [...(note ? [note] : []), ...entries.flatMap(({ title, blocks }) => [title, ...blockLines(blocks)])],
  };
}

function testLines({ name, result, message, details }: TestCase, classname: string): string[] {
  const text = details.map(markupText).join('\n');
  const body =
    result === 'pass'
      ? `<system-out>${text}</system-out>`
      : `<${ELEMENT_OF[result]}${attributes({ message })}>${text}</${ELEMENT_OF[result]}>`;
  return [`    <testcase${attributes({ classname, name })}>`, `      ${body}`, '    </testcase>'];
}

function attributes(values: Record<string, string | number>): string {
  return Object.entries(values)
    .map(([name, value]) => ` ${name}="${markupText(String(value))}"`)
    .join('');
}
