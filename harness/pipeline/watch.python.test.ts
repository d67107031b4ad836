import { expect, test } from 'vitest';
import { verifyLedger } from '../../ledger/verify/verify.js';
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

test('an id of 19 digits in the context keeps its digits, so a reply that names it is good', async () => {
  const id = '1234567890123456789';
  const source = `${draft}${send}def check(text, order):\n    return str(order["id"]) in text
text = draft()\nif check(text, {"id": ${id}}):\n    send(text)\n`;
  const verifier = { at: 'a.py#check', artifact: 'text', context: 'order' };
  const project = oneFile('a.py', source, { verifier, context: undefined });
  const script = () => ({ text: `We have refunded order ${id} in full.` });
  const { dir, statuses } = await project.run({ cells: ['wrong_order'], script });
  expect(statuses).toEqual({ untouched: 'held', wrong_order: 'held' });
  expect((await verifyLedger(dir)).findings).toEqual([]);
});
