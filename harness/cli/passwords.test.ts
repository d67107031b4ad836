import { expect, it } from 'vitest';
import { mustfail } from '../../test/cli.js';

const ADDRESS = 'redis://:open@sesame@127.0.0.1';

it.each([
  [['run', ADDRESS], 'Put --queue before it'],
  [['run', `--queu=${ADDRESS}`], 'redis://:***@127.0.0.1'],
  [['run', '--cells', ADDRESS, '--debug'], 'redis://:***@127.0.0.1'],
])('keeps the password out of the error of %j', async (args, said) => {
  const { code, stdout, stderr } = await mustfail(args);
  expect(stderr).toContain(said);
  expect(stdout + stderr).not.toMatch(/open@|sesame/);
  expect(code).toBe(2);
});
