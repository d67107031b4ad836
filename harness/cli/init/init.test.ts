import { mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { bin, mustfail, scratch } from '../../../test/cli.js';

const commandsIn = (output) => output.match(/(?<=^ {2})npx .*/gm);

test('where mustfail is installed, init prints the commands of its workflow, and can be run twice', async () => {
  const cwd = scratch();
  mkdirSync(join(cwd, 'node_modules/.bin'), { recursive: true });
  symlinkSync(bin, join(cwd, 'node_modules/.bin/mustfail'));
  const printed = commandsIn((await mustfail(['init'], { cwd })).stdout);
  const { steps } = parse(readFileSync(join(cwd, '.github/workflows/mustfail.yml'), 'utf8')).jobs.verifiers;
  expect(steps.flatMap(({ run }) => run?.replace('--no -- ', '') ?? [])).toEqual(['npm ci', ...printed]);
  expect(JSON.parse((await mustfail(['init', '--json'], { cwd })).stdout)).toEqual({ written: [], commands: printed });
});

test.each(['cells/refund_reply.ts', '.github'])('with %s in the way, init writes nothing', async (file) => {
  const cwd = scratch({ [file]: 'mine' });
  expect(await mustfail(['init'], { cwd })).toMatchObject({ code: 2, stderr: expect.stringContaining(file) });
  expect(readFileSync(join(cwd, file), 'utf8')).toBe('mine');
  expect(readdirSync(cwd)).toHaveLength(1);
});
