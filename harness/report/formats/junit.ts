import { markupText } from '../../base/markup.js';
import type { Suite, TestCase } from '../types.js';

const ELEMENT_OF = { fail: 'failure', inconclusive: 'error', skipped: 'skipped' } as const;

/** A finding is a failure, and what could not be measured is an error. It holds no clock. */
export function renderJunit({ name, properties, tests }: Suite): string {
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
