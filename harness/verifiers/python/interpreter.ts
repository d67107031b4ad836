import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pipPython } from '../../base/package.js';

const WINDOWS = process.platform === 'win32';

/**
 * The Python that the user named, or the one in which pip installed mustfail, or that of the active environment, or
 * that of `.venv` in `cwd`, or `python3`.
 */
export function choosePython(named: string | undefined, cwd = '.', env: NodeJS.ProcessEnv = process.env): string {
  if (named !== undefined) {
    if (!/[\\/]/.test(named) && !existsSync(join(cwd, named, 'pyvenv.cfg'))) return named;
    return pythonIn(resolve(cwd, named)) ?? resolve(cwd, named);
  }
  if (pipPython) return pipPython;
  // Conda activates its base environment in every shell, so that one is no choice of the user's.
  const conda = env.CONDA_DEFAULT_ENV === 'base' ? undefined : env.CONDA_PREFIX;
  const environments = [env.VIRTUAL_ENV, conda, resolve(cwd, '.venv')];
  return environments.map((folder) => folder && pythonIn(folder)).find(Boolean) || (WINDOWS ? 'python' : 'python3');
}

function pythonIn(environment: string): string | undefined {
  const places = WINDOWS ? ['Scripts/python.exe', 'python.exe'] : ['bin/python'];
  return places.map((place) => join(environment, place)).find((path) => existsSync(path));
}
