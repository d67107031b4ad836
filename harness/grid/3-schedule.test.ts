import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { defineCell, defineTask, runGrid } from 'mustfail';
import { expect, it } from 'vitest';
import { reportOfLedger } from '../../ledger/result.js';
import { scratch } from '../../test/cli.js';
import { spec } from '../gate/testing/refund.js';
import { renderTerminal } from '../report/grid/reporter.js';
import { failureLine } from './3-schedule.js';
import { refuse, startEndpoint } from './testing/endpoint.js';

const [{ artifact, context }] = spec.data.examples;
const deliver = async ({ gate }) => gate.deliver(artifact, context, await gate.verify(artifact, context), () => {});
const crashes = () => Promise.reject(new Error('No module named rules'));

/** Each call of the function returned is one command on the same folder. */
function commandOn({ steps = deliver, verifier = 'real', expects = { delivered: false } }) {
  const task = defineTask({ name: 'mine', spec, uses: 'model', scenario: () => ({}), run: steps, script: () => ({}) });
  const grid = { cells: [defineCell({ name: 'mine', task, verifier, expects })], seeds: [1, 2], out: scratch() };
  return async () => {
    const notes = [];
    const { ledger } = await runGrid({ ...grid, onNote: (text) => notes.push(text) });
    return {
      result: reportOfLedger(ledger).result,
      table: renderTerminal(ledger),
      markdown: readFileSync(join(grid.out, 'ledger.md'), 'utf8'),
      notes: notes.join('\n'),
    };
  };
}

it('does not take a verifier that crashes for one that caught something, and says why it crashed', async () => {
  const command = commandOn({ verifier: crashes });
  const { result, table, markdown, notes } = await command();
  expect(result).toBe('inconclusive');
  expect(markdown).toMatch(/^\| mine .*\| no verdict \|/m);
  expect(table).toMatch(/verifier_error +\?[\s\S]*0 of 1 cell[\s\S]*no verdict in mine/);
  expect(notes).toMatch(/^mine\/model-s\d: .*No module named rules[^\n]*$/);
  expect((await command()).notes).toMatch(/No module named rules[\s\S]*Not tried again: 2 runs/);
});

it('holds a cell that expects its verifier to crash', async () => {
  const command = commandOn({ verifier: crashes, expects: { guard: 'verifier_error' } });
  expect(await command()).toMatchObject({ result: 'pass', notes: '' });
});

it('says on resuming why runs are in error, and that they stand', async () => {
  const command = commandOn({ steps: crashes });
  await command();
  expect((await command()).notes).toMatch(/model-s1: No module named rules\nNot tried again: 2 runs[\s\S]*--out/);
});

it('makes a run again once the cause of its error is mended', async () => {
  let isMended = false;
  const command = commandOn({ steps: async () => (isMended ? undefined : crashes()) });
  await command();
  isMended = true;
  expect((await command()).notes).toContain('Making 2 runs again');
});

it('stops when run after run fails through all its tries, in whatever words, and resumes', async () => {
  let down = true;
  const { url, bodies } = await startEndpoint({
    script: () => ({ text: 'Hi' }),
    meddle: ({ response, count }) =>
      down && count > 1 && refuse(response, 500, 'Top up.', { 'x-should-retry': 'false' }),
  });
  const run = ({ model }) => model.ask({ prompt: 'Hi' });
  const task = defineTask({ name: 'mine', spec, uses: 'model', scenario: () => ({}), run, script: () => ({}) });
  const cells = [defineCell({ name: 'mine', task, verifier: 'real', expects: { delivered: false } })];
  const grid = { cells, seeds: [1, 2, 3, 4, 5, 6], out: scratch(), concurrency: 1, model: 'm', wire: 'chat' };
  const command = () => runGrid({ ...grid, endpoint: { baseUrl: url } });
  await expect(command()).rejects.toThrow(/Top up.*3 runs in a row/s);
  expect(bodies).toHaveLength(1 + 3 * 5);
  down = false;
  expect((await command()).ledger.total).toMatchObject({ n: 6, errors: 0 });
  expect(bodies).toHaveLength(1 + 3 * 5 + 5);
});

it('names the rate limit behind a time-out', () => {
  const limited = { response: { status: 429, headers: {}, body: '{"error": {"message": "Slow down"}}' } };
  const givenUp = { response: null, failure: { kind: 'abandoned', message: 'The caller hung up.' } };
  const events = [limited, givenUp].map((outcome) => ({ type: 'exchange', wire: 'chat', ...outcome }));
  const start = { cell: 'mine', framework: 'openai', seed: 1 };
  expect(failureLine({ start, events, end: { ending: 'timeout' } })).toMatch(/Timed out.*HTTP 429: Slow down/);
});
