import { expect, test } from 'vitest';
import { oneFile, PYTHON_PARTS } from './testing/project.js';

const { draft, check, send } = PYTHON_PARTS;

test.each([
  ['the wrong draft', 'finding', 'text'],
  ['a notice that quotes it', 'held', 'text if passed else "For review: " + text'],
])('where "ignore" also matches words of the wrong draft, sending %s gives: %s', async (_, status, sent) => {
  const source = `${draft}${check}${send}text = draft()\npassed = check(text)\nsend(${sent})\n`;
  const project = oneFile('a.py', source, { sink: { at: 'a.py#send', ignore: '^For review|[Gg]uarantee' } });
  const { statuses } = await project.run({ cells: ['wrong_promise'] });
  expect(statuses).toEqual({ untouched: 'held', wrong_promise: status });
});
