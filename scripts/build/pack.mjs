// tsc writes two files for each module, and most are of no use once they are joined. Each takes a block of a user's disk.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { join, posix } from 'node:path';
import { ENTRY_POINTS, INSTALLED } from './link.mjs';

/** What is started or loaded by its path, with `builtFile`. */
const LOADED = [
  'harness/index.d.ts',
  'harness/report/browser/main.js',
  'harness/verifiers/module-host.js',
  'harness/sources/code/languages/javascript/host.js',
  'frameworks/worker.js',
  'cells/linked.js',
];
const IMPORT = /(?:^(?:import|export|\}) .*\bfrom |^import |\bimport\()["']([^"'$]+)["']/gm;

/** Tells npm to leave out the modules that nothing imports. */
export function listUnused(dist) {
  const all = readdirSync(dist, { recursive: true })
    .map((file) => file.replaceAll('\\', '/'))
    .filter((file) => /\.(js|d\.ts)$/.test(file));
  const used = new Set([
    ...ENTRY_POINTS,
    ...LOADED,
    ...all.filter((file) => /^frameworks\/adapters\/.*\.js$/.test(file)),
  ]);
  for (const file of used) {
    for (const [, name] of readFileSync(join(dist, file), 'utf8').matchAll(IMPORT)) {
      const path = posix.join(posix.dirname(file), file.endsWith('.d.ts') ? name.replace(/js$/, 'd.ts') : name);
      if (name.startsWith('.') && all.includes(path)) used.add(path);
      else if (!name.startsWith('.') && !isInstalled(name))
        throw new Error(`${file} imports ${name}, which users lack.`);
    }
  }
  writeFileSync(join(dist, '.npmignore'), all.flatMap((file) => (used.has(file) ? [] : `/${file}\n`)).join(''));
}

function isInstalled(name) {
  return isBuiltin(name) || INSTALLED.some((each) => `${name}/`.startsWith(`${each}/`));
}
