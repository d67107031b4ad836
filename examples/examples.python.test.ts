import { expect, test } from 'vitest';
import { copyOf, unenforced } from './testing/copy.js';

test('python-script: the audit names the forgotten clause, and passes once it is checked', async () => {
  const { commands, run, mend } = copyOf('python-script');
  const { code, stdout } = await run(`${commands[0]} --json`);
  expect([code, unenforced(JSON.parse(stdout))]).toEqual([1, [['no-legacy-value', 'blind']]]);
  mend('check.py', ' else 1', ' and facts["legacy"] not in reply else 1');
  expect(await run(commands[0])).toMatchObject({ code: 0 });
});
