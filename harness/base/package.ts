import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const twoUp = fileURLToPath(new URL('../..', import.meta.url));

/** The folder of mustfail's package.json, whether this file runs from source or from `dist/`. */
export const packageRoot: string = existsSync(join(twoUp, 'package.json')) ? twoUp : join(twoUp, '..');

export const version: string = JSON.parse(readFileSync(join(packageRoot, 'package.json'), 'utf8')).version;

/** The Python in which pip installed this copy. The Python package sets it when it starts the engine. */
export const pipPython: string | undefined = process.env.MUSTFAIL_INSTALLED_IN || undefined;

/** What a user types to run this copy. */
export const commandName: string = pipPython ? 'mustfail' : 'npx mustfail';

/** The built file that a child process or thread runs, such as `frameworks/worker.js`. */
export function builtFile(path: string): string {
  return join(packageRoot, 'dist', path);
}
