// Reads the files of the agent's environment: those that it is given, those that it makes, and those that reach the tests.

import { posix } from 'node:path';
import type { Files } from '../../base/file-tree.js';
import { counted } from '../../base/printable.js';
import { shellWord } from '../../base/shell.js';
import type { Shell } from '../../sandbox/shell.js';
import { isWithin } from '../../sandbox/view.js';
import { NOT_OF_THE_TASK, smallOnes } from './find-tasks.js';
import type { Step } from './harbor.js';
import { OWN, type Place, type Site } from './place.js';
import { CannotRun } from './rig.js';

const MAX_MADE_FILES = 200;
const MAX_READ_MB = 32;
/** What installers and daemons write is nobody's answer. */
const OF_THE_SYSTEM =
  /^\/(\.mustfail|solution|proc|sys|dev|run|logs\/(agent|verifier)|var\/(lib|cache|log)|usr\/(share|lib|include))\/|\/(\.cache|(site|dist)-packages)\//;

interface Listed {
  path: string;
  size: number;
  mode: string;
}

/** The artifacts as an agent left them. */
export interface Crossing {
  /** As the task names them, and those of them that are folders. */
  paths: string[];
  folders: string[];
  files: Files;
  modes: Map<string, string>;
}

async function list(shell: Shell, roots: readonly string[], test = ''): Promise<Listed[]> {
  const find = `find -H ${[...new Set(roots)].map(shellWord).join(' ')} -xdev -type f ${test}`;
  const printed = await shell.run(`${find} -exec stat -L -c '%s %a %n' {} + 2>/dev/null | head -n 100000`);
  const files = [...printed.matchAll(/^(\d+) (\d+) (\/.*)$/gm)].map(([, size, mode = '', path = '']) => ({
    path,
    mode,
    size: Number(size),
  }));
  return [...new Map(files.map((file) => [file.path, file])).values()].sort((a, b) => (a.path < b.path ? -1 : 1));
}

const isOfTheTask = ({ path }: Listed): boolean =>
  !OF_THE_SYSTEM.test(path) && !NOT_OF_THE_TASK.test(path) && !/\/mustfail-\w{6}\//.test(path);

export async function readGiven(place: Place, step: Step, site: Site): Promise<Map<string, Buffer>> {
  // In bubblewrap, the root holds only the task's own files.
  const roots = ['/', place.workdir, '/tests', ...site.targets].filter(
    (path) => path !== '/' || site.sandbox === 'bwrap',
  );
  const paths = smallOnes((await list(place.shell, roots)).filter(isOfTheTask));
  return place.shell.read(paths, (script) => place.as({ env: {}, user: step.solve.user }, script));
}

/** Returns the function that reads the files which have been written since. */
export async function watchFiles(place: Place, step: Step): Promise<() => Promise<Map<string, Buffer>>> {
  // Only -cnewer shows a file that was moved or unpacked. BusyBox lacks it, and compares whole seconds.
  const newer = await place.shell.run(`touch ${OWN}/before
    if find ${OWN}/before -cnewer ${OWN} >/dev/null 2>&1; then sleep 0.02; printf %s -cnewer; else sleep 1; printf %s -newer; fi`);
  return () => readMade(place, step, `${newer} ${OWN}/before`);
}

async function readMade({ shell, workdir }: Place, { instruction }: Step, isNew: string): Promise<Map<string, Buffer>> {
  const files = (await list(shell, ['/', workdir], isNew)).filter(isOfTheTask);
  const rank = ({ path }: Listed): number =>
    instruction.includes(posix.basename(path)) ? 0 : isWithin(path, workdir) ? 1 : 2;
  let room = MAX_READ_MB * 1024 * 1024;
  const fits = ({ size }: Listed): boolean => {
    if (size > room) return false;
    room -= size;
    return true;
  };
  const chosen = files
    .toSorted((a, b) => rank(a) - rank(b))
    .slice(0, MAX_MADE_FILES)
    .filter(fits);
  return shell.read(chosen.map(({ path }) => path));
}

export async function readArtifacts({ shell, workdir }: Place, { separate }: Step): Promise<Crossing> {
  const artifacts = (separate?.artifacts ?? []).map((each) => ({ ...each, path: posix.resolve(workdir, each.path) }));
  const roots = artifacts.map(({ path }) => path);
  const isExcluded = ({ path }: Listed): boolean =>
    artifacts.some(
      (each) =>
        isWithin(path, each.path) && each.exclude.some((pattern) => excludes(pattern, posix.relative(each.path, path))),
    );
  const files = (await list(shell, roots)).filter((file) => !isExcluded(file));
  if (files.reduce((sum, { size }) => sum + size, 0) > MAX_READ_MB * 1024 * 1024) {
    throw new CannotRun(`Its artifacts, ${counted(files.length, 'file')}, are over the limit of ${MAX_READ_MB} MiB.`);
  }
  const folders = await shell.run(
    `for path in ${roots.map(shellWord).join(' ')}; do [ ! -d "$path" ] || echo "$path"; done`,
  );
  return {
    paths: roots,
    folders: folders.split('\n').filter(Boolean),
    files: await shell.read(files.map(({ path }) => path)),
    modes: new Map(files.map(({ path, mode }) => [path, mode])),
  };
}

/** As `tar --exclude`, whose pattern may match from any folder on. */
function excludes(pattern: string, path: string): boolean {
  const source = pattern
    .replace(/^\.\/|\/$/g, '')
    .replace(/[.+^${}()|\\[\]]/g, '\\$&')
    .replace(/\*+/g, '.*')
    .replaceAll('?', '.');
  return new RegExp(`(^|/)${source}(/|$)`).test(path);
}
