import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { MustfailError } from '../../harness/base/error.js';
import { writeWhole } from '../../harness/base/write-file.js';
import { environmentIn, sourceFolder } from './environment.js';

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
