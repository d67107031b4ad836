import { spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { bin, root, scratch } from './cli.js';

it('prints what the tutorial shows, when its files are saved and its commands are run in order', () => {
  const cwd = scratch();
  mkdirSync(join(cwd, 'node_modules'));
  symlinkSync(root, join(cwd, 'node_modules/mustfail'));
  const page = readFileSync(join(root, 'docs/tutorial.md'), 'utf8');
  const codes = [];
  for (const [, language, body] of page.matchAll(/^```(\w+)\n(.*?)^```/gms)) {
    if (language !== 'console') writeFileSync(join(cwd, /^\S+ (\S+)/.exec(body)[1]), body);
    for (const step of language === 'console' ? body.split(/^\$ /m).slice(1) : []) {
      const [command, ...shown] = step.trimEnd().split('\n');
      const options = { cwd, shell: true, encoding: 'utf8', env: { PATH: process.env.PATH } };
      const { status, stdout } = spawnSync(command.replace('npx mustfail', `node '${bin}'`), options);
      for (const line of shown.filter((each) => each !== '...')) expect(stdout.split('\n')).toContain(line);
      codes.push(status);
    }
  }
  expect(codes).toEqual([1, 0, 0, 0, 0, 0]);
});
