import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { bin, root, scratch } from './cli.js';

// The tests of the examples run the first of these pages, and .ci/run the last two. The second shows only usage.
const OTHER_PAGES = ['examples.md', 'commands.md', 'install.md', 'development.md'];
// Installing needs a registry, so .ci/run tries it, with scripts/check-install.sh and check-wheel.sh.
const INSTALLS = /^(npm ci|pip install) /;

const pages = ['README.md', ...readdirSync(join(root, 'docs')).map((name) => `docs/${name}`)]
  .filter((page) => page.endsWith('.md') && !OTHER_PAGES.includes(page.replace('docs/', '')))
  .map((page) => [page, [...readFileSync(join(root, page), 'utf8').matchAll(/^```(\w*)\n(.*?)^```/gms)]])
  .filter(([, blocks]) => blocks.some(([, language, body]) => stepsOf(language, body).length > 0));

/** Each command of a block, with the lines that are shown under it. */
function stepsOf(language, body) {
  const steps = { sh: body.split(/(?<!\\)\n/), console: body.split(/^\$ /m) }[language] ?? [];
  return steps
    .filter((step) => step.trim() !== '' && !INSTALLS.test(step))
    .map((step) => step.replaceAll('\\\n', '').trimEnd().split('\n'));
}

/** A folder with what a reader has in the checkout. */
function checkout() {
  const folder = scratch();
  for (const path of ['examples', 'README.md']) cpSync(join(root, path), join(folder, path), { recursive: true });
  mkdirSync(join(folder, 'node_modules'));
  symlinkSync(root, join(folder, 'node_modules/mustfail'));
  for (const path of ['traces', 'node_modules/openai']) symlinkSync(join(root, path), join(folder, path));
  return folder;
}

/** Starts an example's server on a free port in place of the page's, and gives the address that it prints. */
async function serve(line, options) {
  const server = spawn(`exec ${line.replace('8080 &', '0')}`, options);
  onTestFinished(() => server.kill());
  return String(await once(server.stdout, 'data')).trim();
}

it.each(pages)('%s: each command ends and prints as the page shows', { timeout: 600_000 }, async (_page, blocks) => {
  const top = checkout();
  let url = '';
  for (const [, language, body] of blocks) {
    const [, file] = /^(?:#|\/\/) (\S+\.\w+)\n/.exec(body) ?? [];
    if (file) {
      mkdirSync(dirname(join(top, file)), { recursive: true });
      writeFileSync(join(top, file), body);
    }
    const options = { cwd: top, shell: true, encoding: 'utf8', env: { PATH: process.env.PATH } };
    for (const [command, ...shown] of stepsOf(language, body)) {
      const line = command.replace(/^(npx )?mustfail/, `node '${bin}'`).replace('http://127.0.0.1:8080', url);
      if (line.startsWith('cd ')) options.cwd = join(options.cwd, line.split(' ')[1]);
      else if (line.endsWith('&')) url = await serve(line, options);
      else {
        const { status, stdout, stderr } = spawnSync(line, options);
        const fails = command.includes('# exits 1') || shown.some((each) => each.startsWith('FAIL'));
        expect(status, `${command}\n${stdout}${stderr}`).toBe(fails ? 1 : 0);
        const missing = shown.filter((each) => each !== '...' && !stdout.split('\n').includes(each));
        expect(missing, `${command}\n${stdout}`).toEqual([]);
      }
    }
  }
});
