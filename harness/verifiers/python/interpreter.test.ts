import { join } from 'node:path';
import { expect, it } from 'vitest';
import { scratch } from '../../../test/cli.js';
import { choosePython } from './interpreter.js';

it('takes the named Python, then the active environment, then .venv, then python3', () => {
  const folder = scratch({ '.venv/bin/python': '', 'active/bin/python': '', 'active/pyvenv.cfg': '' });
  const [local, active] = ['.venv', 'active'].map((name) => join(folder, name, 'bin/python'));
  const env = { VIRTUAL_ENV: join(folder, 'active') };
  expect([
    choosePython('python3.12', folder, env),
    choosePython('.venv/bin/python', folder, env),
    choosePython('active', folder, {}),
    choosePython(undefined, folder, env),
    choosePython(undefined, folder, { CONDA_PREFIX: env.VIRTUAL_ENV, CONDA_DEFAULT_ENV: 'base' }),
    choosePython(undefined, scratch(), {}),
  ]).toEqual(['python3.12', local, active, active, local, 'python3']);
});
