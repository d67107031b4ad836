import { expect, test } from 'vitest';
import { root } from '../test/cli.js';
import { copyOf } from './testing/copy.js';

test('pytest shows the counterexample of an audit, and passes once the script is mended', async () => {
  const { run, mend } = copyOf('python-script');
  const pytest = `env 'PYTHONPATH=${root}/python' '${process.env.MUSTFAIL_PYTHON}' -m pytest -q test_check.py`;
  const { code, stdout } = await run(pytest);
  expect([code, stdout]).toEqual([1, expect.stringMatching(/blind +no-legacy-value[\s\S]*Replay: [\s\S]*1 failed/)]);
  mend('check.py', ' else 1', ' and facts["legacy"] not in reply else 1');
  expect(await run(pytest)).toMatchObject({ code: 0 });
});
