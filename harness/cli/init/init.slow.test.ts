import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { mustfail, scratch } from '../../../test/cli.js';

test('each command that init prints works, and the audit sees a deleted line', async () => {
  const cwd = scratch();
  const shell = (line) => spawnSync(line, { cwd, shell: true, encoding: 'utf8', env: { PATH: process.env.PATH } });
  const [audit, run, verify] = (await mustfail(['init'], { cwd })).stdout.match(/(?<=^ {2})node .*/gm);
  for (const command of [audit, `${audit} --strict`, `${run} --frameworks openai --seeds 1`, verify]) {
    expect(shell(command), command).toMatchObject({ status: 0 });
  }
  const file = join(cwd, 'checks/refund-reply.ts');
  writeFileSync(file, readFileSync(file, 'utf8').replace(/.*includes\(legacy\).*/, ''));
  expect(shell(audit)).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/no-legacy-value.*blind|blind.*no-legacy-value/),
  });
});
