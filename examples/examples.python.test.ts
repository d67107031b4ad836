import { expect, test } from 'vitest';
import { root } from '../test/cli.js';
import { copyOf, unenforced } from './testing/copy.js';

test('python-script: the audit names the forgotten clause, and passes once it is checked', async () => {
  const { commands, run, mend } = copyOf('python-script');
  const { code, stdout } = await run(`${commands[0]} --json`);
  expect([code, unenforced(JSON.parse(stdout))]).toEqual([1, [['no-legacy-value', 'blind']]]);
  mend('check.py', ' else 1', ' and facts["legacy"] not in reply else 1');
  expect(await run(commands[0])).toMatchObject({ code: 0 });
});

test('fastapi-service: every cell holds, and without the gate a warning shows the Python one', async () => {
  const { commands, run, mend } = copyOf('fastapi-service');
  const command = `env 'PYTHONPATH=${root}/python' '${process.env.MUSTFAIL_OLDEST_PYTHON}' -m ${commands[0]}`;
  const { code, stdout } = await run(`${command} --strict --json`);
  const held = JSON.parse(stdout).cells.filter(({ pipeline }) => pipeline.status !== 'not_applicable');
  expect([code, held.filter(({ pipeline }) => pipeline.status !== 'held')]).toEqual([0, []]);
  expect(held.map(({ cell }) => cell)).toEqual(expect.arrayContaining(['verifier_hollow', 'verifier_partial']));

  mend('app.py', '    receipt =', '    return {"reply": draft} if check_reply(draft, order) else {}\n    receipt =');
  const ungated = await run(`${command} --cells verifier_hollow`);
  expect(ungated.stdout.replace(/\s+/g, ' ')).toMatch(/Warning in verifier_hollow.*from mustfail import Gate/);
}, 300_000);
