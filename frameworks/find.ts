import { existsSync, readdirSync, readFileSync, realpathSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { MustfailError, messageOf } from '../harness/base/error.js';
import { isFolder } from '../harness/base/is-file.js';
import { builtFile, packageRoot } from '../harness/base/package.js';
import type { AdapterFramework, CommandFramework } from './define.js';
import { builtInFolder, loadFramework } from './load.js';
import type { FrameworkEntry } from './types.js';

/** The built-in frameworks, then those under `frameworks/` in the user's folder, installed or not. */
export async function findFrameworks(userFolder: string): Promise<FrameworkEntry[]> {
  const files = [...adapterFiles(builtInFolder), ...userFiles(userFolder)];
  const entries = await Promise.all(files.map((file) => entryOf(file, resolve(userFolder))));
  for (const entry of entries) {
    const first = entries.find(({ name }) => name === entry.name) ?? entry;
    if (first === entry) continue;
    throw new MustfailError(
      'input',
      `${entry.file}: the framework "${entry.name}" is already defined in ${first.file}. Give this one another name.`,
    );
  }
  return entries;
}

/** The first built-in framework that is installed, of those named if any are. It loads no other adapter. */
export async function firstBuiltIn(userFolder: string, names?: readonly string[]): Promise<FrameworkEntry | undefined> {
  for (const file of adapterFiles(builtInFolder)) {
    const entry =
      names?.includes(basename(file, '.js')) === false ? undefined : await entryOf(file, resolve(userFolder));
    if (entry?.versions) return entry;
  }
  return undefined;
}

function userFiles(userFolder: string): string[] {
  const folder = resolve(userFolder, 'frameworks');
  if (!isFolder(folder)) return [];
  return realpathSync(userFolder) === realpathSync(packageRoot) ? [] : adapterFiles(folder);
}

/** Subfolders and names that start with `_` are left for the code that adapters share or start. */
function adapterFiles(folder: string): string[] {
  return readdirSync(folder)
    .filter((name) => /^[^._].*\.[cm]?[jt]s$/.test(name) && !/\.(d|test|spec)\.\w+$/.test(name))
    .sort()
    .map((name) => join(folder, name));
}

async function entryOf(file: string, userFolder: string): Promise<FrameworkEntry> {
  const framework = await loadFramework(file);
  const rest = 'command' in framework ? commandEntry(framework, file, userFolder) : adapterEntry(framework, file);
  const { name, wire, otherWires = [] } = framework;
  return { name, wire, wires: [wire, ...otherWires], file, ...rest };
}

type Installation = Pick<FrameworkEntry, 'versions' | 'install' | 'command'>;

function adapterEntry({ packages, install }: AdapterFramework, file: string): Installation {
  const versions: Record<string, string> = {};
  const missing: string[] = [];
  for (const name of packages) {
    const version = installedVersion(name, file);
    if (version === undefined) missing.push(name);
    else versions[name] = version;
  }
  return {
    versions: missing.length > 0 ? null : versions,
    install: install ?? installCommand(missing.length > 0 ? missing : packages),
    command: [process.execPath, builtFile('frameworks/worker.js'), file],
  };
}

function commandEntry(
  { command, versions, install }: CommandFramework,
  file: string,
  userFolder: string,
): Installation {
  try {
    return {
      versions: versions ? (versions(userFolder) ?? null) : {},
      install: install ?? `install what ${file} needs`,
      command: typeof command === 'function' ? command(userFolder) : command,
    };
  } catch (cause) {
    throw new MustfailError('input', `${file}: ${messageOf(cause)}`, { cause });
  }
}

/** The version of the package that `file` would import. Most packages hide their package.json from `resolve`. */
function installedVersion(name: string, file: string): string | undefined {
  const folder = dirname(file);
  if (folder === file) return undefined;
  const manifest = join(folder, 'node_modules', name, 'package.json');
  if (!existsSync(manifest)) return installedVersion(name, folder);
  return String(JSON.parse(readFileSync(manifest, 'utf8')).version);
}

/** Names the versions that mustfail is tested with, because the newest of many frameworks need a newer Node. */
export function installCommand(names: readonly string[]): string {
  const { dependencies, devDependencies } = JSON.parse(readFileSync(join(packageRoot, 'package.json'), 'utf8'));
  const tested: Record<string, string> = { ...dependencies, ...devDependencies };
  return `npm install ${names.map((name) => (tested[name] ? `${name}@${tested[name]}` : name)).join(' ')}`;
}
