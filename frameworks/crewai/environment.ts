import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { MustfailError } from '../../harness/base/error.js';
import { packageRoot } from '../../harness/base/package.js';
import { writeWhole } from '../../harness/base/write-file.js';
import { workerEnvironment } from '../pool.js';

export const sourceFolder: string = join(packageRoot, 'frameworks', 'crewai');

/** The environment that `mustfail setup crewai` makes. `stamp` is written last, so a half-made one has none. */
function environmentIn(userFolder: string): { folder: string; python: string; stamp: string } {
  const folder = resolve(userFolder, '.venv-crewai');
  const python = join(folder, process.platform === 'win32' ? 'Scripts/python.exe' : 'bin/python');
  return { folder, python, stamp: join(folder, 'installed-requirements.txt') };
}

export function interpreter(userFolder: string): string {
  const chosen = process.env.MUSTFAIL_PYTHON;
  if (!chosen) return environmentIn(userFolder).python;
  return basename(chosen) === chosen ? chosen : resolve(chosen);
}

export function crewaiVersion(userFolder: string): string | undefined {
  const python = interpreter(userFolder);
  if (process.env.MUSTFAIL_PYTHON) return versionOnDisk(python) ?? versionByAsking(python);
  return existsSync(environmentIn(userFolder).stamp) ? versionOnDisk(python) : undefined;
}

/** Reads the name of the package's metadata folder, which is much quicker than starting Python. */
function versionOnDisk(python: string): string | undefined {
  if (!existsSync(python)) return undefined;
  const prefix = dirname(dirname(python));
  const libraries = [join(prefix, 'Lib'), ...namesIn(join(prefix, 'lib')).map((name) => join(prefix, 'lib', name))];
  return libraries
    .flatMap((library) => namesIn(join(library, 'site-packages')))
    .map((name) => /^crewai-(.+)\.dist-info$/.exec(name)?.[1])
    .find((version) => version !== undefined);
}

/** For an interpreter that keeps its packages elsewhere: a shim, or the system's. */
function versionByAsking(python: string): string | undefined {
  const ask = 'from importlib.metadata import version; print(version("crewai"))';
  const options = { encoding: 'utf8', cwd: sourceFolder, env: workerEnvironment(), timeout: 30_000 } as const;
  const { status, stdout } = spawnSync(python, ['-c', ask], options);
  return status === 0 ? stdout.trim() : undefined;
}

function namesIn(folder: string): string[] {
  return existsSync(folder) ? readdirSync(folder) : [];
}

const candidates = ['python3.11', 'python3.12', 'python3.13', 'python3', 'python'];

/** Makes CrewAI's environment, unless it already holds the pinned requirements. Returns its folder. */
export function setUpCrewai(userFolder: string, chosenPython: string | undefined): string {
  const { folder, python, stamp } = environmentIn(userFolder);
  const requirements = join(sourceFolder, 'requirements.txt');
  const pinned = readFileSync(requirements, 'utf8');
  if (existsSync(python) && existsSync(stamp) && readFileSync(stamp, 'utf8') === pinned) return folder;

  step(findPython(chosenPython), ['-m', 'venv', '--clear', folder], `Could not make ${folder}`);
  writeWhole(join(folder, '.gitignore'), '*\n');
  const install = ['-m', 'pip', 'install', '--disable-pip-version-check', '--requirement', requirements];
  step(python, install, 'Could not install CrewAI');
  writeWhole(stamp, pinned);
  return folder;
}

function findPython(chosen: string | undefined): string {
  const suits = 'import sys; sys.exit(not (3, 11) <= sys.version_info[:2] <= (3, 13))';
  const found = (chosen ? [chosen] : candidates).find((python) => spawnSync(python, ['-c', suits]).status === 0);
  if (found) return found;
  if (chosen) throw new MustfailError('usage', `--python ${chosen} is not Python 3.11 to 3.13, which CrewAI needs.`);
  throw new MustfailError(
    'environment',
    'CrewAI needs Python 3.11 to 3.13, and the PATH has none. Install one, or name one with --python.',
  );
}

/** The program's output is progress, so all of it goes to standard error. */
function step(program: string, args: string[], failure: string): void {
  if (spawnSync(program, args, { stdio: ['ignore', 2, 2] }).status === 0) return;
  throw new MustfailError('environment', `${failure}. Mend what Python reports above, and run this command again.`);
}
