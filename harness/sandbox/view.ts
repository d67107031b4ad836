// What of this machine a sandbox shows.

import { existsSync, lstatSync, readlinkSync, realpathSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { dirname, isAbsolute, join, relative, resolve } from 'node:path';
import { globSync } from 'tinyglobby';
import { howItEnded, type Program, startChild } from '../base/child.js';
import { MustfailError } from '../base/error.js';
import { tryParse } from '../base/json.js';
import type { Terms } from './types.js';

const SYSTEM = ['/usr', '/bin', '/sbin', '/lib', '/lib32', '/lib64', '/nix/store'];
/** The rest of /etc stays out of view, since it holds keys and passwords. */
const SETTINGS =
  '{alternatives,ld.so.*,localtime,os-release,mime.types,protocols,services,fonts,python3*,java-*,ssl/certs,ssl/openssl.cnf,pki/ca-trust,pki/tls/certs}';

export const PATH = '/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin';

export interface Mount {
  path: string;
  writable: boolean;
}

let system: string[] | undefined;

/** The programs and libraries of this machine, and the settings that they need. */
export function systemView(): string[] {
  system ??= [
    ...SYSTEM,
    ...globSync(SETTINGS, { cwd: '/etc', onlyFiles: false, expandDirectories: false, deep: 3 }).map((name) =>
      resolve('/etc', name),
    ),
  ].filter(existsSync);
  return system;
}

/** Outer folders come first, so that a mount inside another is not hidden by it. */
export function mountsOf({ read, write }: Terms, { socket }: Program, besides: readonly string[]): Mount[] {
  const shared = socket === undefined ? write : [...write, socket];
  const shown = [...new Set([...besides, ...read])].filter((path) => !shared.includes(path) && existsSync(path));
  const mounts = [
    ...shown.map((path) => ({ path, writable: false })),
    ...shared.map((path) => ({ path, writable: true })),
  ];
  const outerOf = ({ path }: Mount): Mount | undefined =>
    mounts.findLast((other) => other.path !== path && isWithin(path, other.path));
  // One that is already in view is left out, because nothing can be mounted on a symbolic link.
  return mounts
    .sort((a, b) => a.path.length - b.path.length)
    .filter((mount) => outerOf(mount)?.writable !== mount.writable);
}

export function isWithin(path: string, folder: string): boolean {
  const rest = relative(folder, path);
  return !/^\.\.([/\\]|$)/.test(rest) && !isAbsolute(rest);
}

/** The variables of a sandboxed program that uses this machine's programs. None of ours is among them. */
export function variablesOf({ env }: Program): NodeJS.ProcessEnv {
  return { PATH, HOME: '/tmp', LANG: 'C.UTF-8', ...env, TMPDIR: '/tmp' };
}

export function wordsOf({ command }: Program): readonly string[] {
  return typeof command === 'string' ? ['/bin/sh', '-c', command] : command;
}

/** An interpreter by its full path, and what a sandbox must be able to read in order to run it. */
export interface Interpreter {
  program: string;
  read: string[];
}

export function nodeView(): Interpreter {
  const program = realpathSync(process.execPath);
  return { program, read: withoutPrivate([program, dirname(dirname(program))]) };
}

const ASK_PYTHON = `import json, sys
print(json.dumps([sys.executable, sys.prefix, sys.base_prefix, *filter(None, sys.path)]))`;

/** The interpreter is asked, because a virtual environment or a shim of pyenv stands for files elsewhere. */
export async function pythonView(python: string): Promise<Interpreter> {
  const exit = await startChild({ command: [python, '-I', '-c', ASK_PYTHON], timeoutMs: 60_000 }).exited;
  const [program, ...folders] = (tryParse(exit.stdout) ?? []) as string[];
  if (program === undefined) {
    throw new MustfailError('environment', `Python (${python}) ${howItEnded(exit)}. Name another with --python.`);
  }
  // A virtual environment may reach its base through a link, as those of uv do.
  const base = existsSync(join(dirname(program), '../pyvenv.cfg')) ? linkedFrom(program) : [];
  return { program, read: withoutPrivate([program, realpathSync(program), ...base, ...folders]) };
}

function linkedFrom(program: string): string[] {
  if (!lstatSync(program).isSymbolicLink()) return [];
  const target = resolve(dirname(program), readlinkSync(program));
  return [target, dirname(dirname(target)), ...linkedFrom(target)];
}

/** A program in `~/bin` or `~/.local/bin` must not bring all that is beside it into view. */
function withoutPrivate(paths: string[]): string[] {
  const kept = [homedir(), join(homedir(), '.local'), tmpdir()];
  return [...new Set(paths)].filter((path) => existsSync(path) && !kept.some((folder) => isWithin(folder, path)));
}
