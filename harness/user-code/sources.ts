import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, join, relative, resolve, sep } from 'node:path';
import { digestText } from '../base/digest.js';
import { isFile } from '../base/is-file.js';
import { packageRoot } from '../base/package.js';
import { quotedFiles, SCRIPT, usedFiles } from './references.js';

const MAX_READ_BYTES = 256_000_000;
const NOT_SOURCE = /\.(test|spec|d)\.[cm]?[jt]s$|(^|[\\/])(node_modules|testing|\.[^\\/]+)[\\/]/;
/** A file of keys differs between machines, and says nothing of what a verifier checks. */
const NEVER_LISTED = /^\.env(\.|$)/;
const GENERATED = /(^|\/)(node_modules|__pycache__|mustfail-out)\//;

/** Begins the name of a source that comes with mustfail. */
export const BUILT_IN = 'mustfail:';

/** The script files under a folder, as sorted relative paths. */
function scriptsUnder(folder: string): string[] {
  if (!existsSync(folder)) return [];
  return readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((path) => SCRIPT.test(path) && !NOT_SOURCE.test(path))
    .map((path) => path.replaceAll('\\', '/'))
    .sort();
}

/** Line ends are levelled, so that a checkout on Windows makes the same plan. */
export function readSource(file: string): string {
  try {
    const { size, mtimeMs } = statSync(file);
    // Data of such a size takes too long to read at every start.
    if (size > MAX_READ_BYTES) return `${size} bytes at ${mtimeMs}`;
    return readFileSync(file, 'latin1').replaceAll('\r\n', '\n');
  } catch {
    // The user's program could not read it either.
    return '';
  }
}

/** These files and all that they lead to, each before those that it names. */
export function reach(files: readonly string[], follow: (file: string) => string[], most = Infinity): string[] {
  const reached = new Set<string>();
  const ahead = files
    .filter(isFile)
    .map((file) => resolve(file))
    .reverse();
  for (let file = ahead.pop(); file !== undefined && reached.size < most; file = ahead.pop()) {
    if (reached.has(file)) continue;
    reached.add(file);
    for (const next of follow(file).toReversed()) ahead.push(next);
  }
  return [...reached];
}

/** Other files are the modules that these import, and may do anything when they are loaded on their own. */
export function definitionFiles(folder: string): { path: string; definer: string; text: string }[] {
  return scriptsUnder(folder).flatMap((path) => {
    const text = readSource(join(folder, path));
    const definer = /\bdefine(?:Cell|Task|Mutant)(?=\s*[(<])/.exec(text)?.[0];
    return definer ? [{ path, definer, text }] : [];
  });
}

export function digestFolder(folder: string): string {
  return digestText(JSON.stringify(scriptsUnder(folder).map((path) => [path, readSource(join(folder, path))])));
}

/** Finds what a source depends on by reading it, never by running it. Each file is read once. */
export interface SourceReader {
  /**
   * One digest of a file and every local file that it names in quotes: its imports, and also the script in
   * `commandVerifier('python check.py')`. Stored plans hold these digests, so what they cover must not change.
   */
  digestOf(file: string, project: string): string;
  /** The digest of each of these files and of all that they can be seen to use, by its name in a plan. */
  filesOf(files: readonly string[], project: string): Record<string, string>;
  /** The names of the files that `filesOf` lists and `digestOf` does not cover. */
  beyondDigest(file: string, project: string): string[];
}

export function createSourceReader(): SourceReader {
  const textOf = remembered(readSource);
  const known = new Map<string, string[]>();

  function reachBy(files: readonly string[], project: string, follow: typeof usedFiles): string[] {
    return reach(files, (file) => {
      const key = [follow.name, project, file].join('\0');
      const named = known.get(key) ?? follow(file, textOf(file), project);
      known.set(key, named);
      return named;
    });
  }

  return {
    digestOf: (file, project) => digestText(JSON.stringify(reachBy([file], project, quotedFiles).map(textOf))),
    filesOf(files, project) {
      const reached = reachBy(files, project, ownFiles).filter((file) => !NEVER_LISTED.test(basename(file)));
      return Object.fromEntries(reached.map((file) => [nameOfSource(file, project), digestText(textOf(file))]));
    },
    beyondDigest(file, project) {
      const covered = reachBy([file], project, quotedFiles);
      const others = reachBy([file], project, ownFiles).filter((each) => !covered.includes(each));
      return others.map((each) => nameOfSource(each, project));
    },
  };
}

/** What is installed, such as the program in `.venv/bin/pytest`, differs between machines. */
function ownFiles(file: string, source: string, project: string): string[] {
  return usedFiles(file, source, project).filter(
    (used) => !relative(project, used).split(sep).includes('node_modules') && !isFile(join(used, '../../pyvenv.cfg')),
  );
}

/** A path from the project, the same on every machine. */
export function nameOfSource(file: string, project: string): string {
  const path = relative(project, file).replaceAll(sep, '/');
  // A pipeline that is run from mustfail's own folder is still the user's.
  const builtIn = resolve(project) === resolve(packageRoot) && /^(cells|frameworks|harness|dist)\//.test(path);
  return (builtIn ? BUILT_IN : '') + path;
}

/** The files that a cell's `sources` match, in one order on every machine. */
export async function matchGlobs(patterns: readonly string[], folder: string): Promise<string[]> {
  const { glob } = await import('tinyglobby');
  const paths = await glob(patterns, { cwd: folder });
  return paths
    .filter((path) => !GENERATED.test(path))
    .sort()
    .map((path) => resolve(folder, path));
}

function remembered<T>(read: (key: string) => T): (key: string) => T {
  const known = new Map<string, T>();
  return (key) => {
    if (!known.has(key)) known.set(key, read(key));
    return known.get(key) as T;
  };
}
