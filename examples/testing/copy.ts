import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { bin, root, scratch } from '../../test/cli.js';

const page = readFileSync(join(root, 'docs/examples.md'), 'utf8');

/** Each example's commands, as the manual gives them. */
export const documented = Object.fromEntries(
  [...page.matchAll(/^```sh\ncd examples\/(\S+)\n(.*?)\n```/gms)].map(([, name, lines]) => [name, lines.split('\n')]),
);

/** An example copied out of the checkout, as a user would, with mustfail and the packages it names installed. */
export function copyOf(name, packages = []) {
  const cwd = scratch();
  cpSync(join(root, 'examples', name), cwd, { recursive: true });
  mkdirSync(join(cwd, 'node_modules'));
  symlinkSync(root, join(cwd, 'node_modules/mustfail'));
  for (const each of packages) symlinkSync(join(root, 'node_modules', each), join(cwd, 'node_modules', each));

  const start = (line) =>
    spawn(`exec ${line.replace('npx mustfail', `node '${bin}'`)}`, {
      cwd,
      shell: true,
      env: { PATH: process.env.PATH },
    });
  return {
    commands: documented[name],
    start,
    async run(line) {
      const child = start(line);
      const [stdout, stderr, [code]] = await Promise.all([
        text(child.stdout),
        text(child.stderr),
        once(child, 'close'),
      ]);
      return { code, stdout, stderr };
    },
    mend(file, from, to) {
      writeFileSync(join(cwd, file), readFileSync(join(cwd, file), 'utf8').replace(from, to));
    },
  };
}

export const unenforced = ({ clauses }) =>
  clauses.filter(({ status }) => status !== 'enforced').map(({ id, status }) => [id, status]);
