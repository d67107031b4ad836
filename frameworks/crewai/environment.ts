import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { packageRoot } from '../../harness/base/package.js';
import { workerEnvironment } from '../pool.js';

export const sourceFolder: string = join(packageRoot, 'frameworks', 'crewai');

/** The environment that `mustfail setup crewai` makes. `stamp` is written last, so a half-made one has none. */
export function environmentIn(userFolder: string): { folder: string; python: string; stamp: string } {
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
