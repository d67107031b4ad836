import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import { digestText } from '../base/digest.js';
import { isFile } from '../base/is-file.js';
import { packageRoot } from '../base/package.js';

const MAX_SOURCE_BYTES = 10_000_000;
const SCRIPT = /\.[cm]?[jt]s$/;
const NOT_SOURCE = /\.(test|spec|d)\.[cm]?[jt]s$|(^|[\\/])(node_modules|testing|\.[^\\/]+)[\\/]/;
const QUOTED = /'[^'\n]*'|"[^"\n]*"|`[^`]*`/g;
const PATH = /^\.\.?\/[^*?]+$|^[\w./-]+\.\w{1,5}$/;
const ANY_PATH = /^\.\.?\/[^*?]+$|^[\p{L}\p{M}\p{N}_ ./@+-]+\.\w{1,5}$/u;
const DATA = /\.(json|ya?ml)$/i;
/** Where a spec names an example or a schema, and a schema another. */
const REFERENCE = /(?:\bschema|\bfile|\$ref)["']?\s*:\s*(?:"([^"#\n]+)|'([^'#\n]+)|([^\s"'#,{}[\]][^#,}\]\n]*))/g;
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
function readSource(file: string): string {
  return readFileSync(file, 'latin1').replaceAll('\r\n', '\n');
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
  /**
   * The digest of each of these files and of all that they lead to, by its name in a plan. This also follows names with
   * spaces or accents, and a spec's schemas and examples.
   */
  filesOf(files: readonly string[], project: string): Record<string, string>;
}

export function createSourceReader(): SourceReader {
  const textOf = remembered(readSource);
  const fileAt = remembered((path) => spellings(path).find(isSource));
  const quotedIn = remembered((file) => (SCRIPT.test(file) ? quotedPaths(textOf(file)) : []));
  const namedIn = remembered((file) => [...quotedIn(file), ...otherPaths(file, textOf(file))]);

  function reach(files: readonly string[], project: string, namesIn: (file: string) => string[]): string[] {
    const reached = new Set<string>();
    const visit = (file: string | undefined): void => {
      if (file === undefined || reached.has(file)) return;
      reached.add(file);
      for (const name of namesIn(file)) visit(fileAt(resolve(dirname(file), name)) ?? fileAt(resolve(project, name)));
    };
    for (const file of files) if (isFile(file)) visit(resolve(file));
    return [...reached];
  }

  return {
    digestOf: (file, project) => digestText(JSON.stringify(reach([file], project, quotedIn).map(textOf))),
    filesOf(files, project) {
      const reached = reach(files, project, namedIn).filter((file) => !NEVER_LISTED.test(basename(file)));
      return Object.fromEntries(reached.map((file) => [nameOfSource(file, project), digestText(textOf(file))]));
    },
  };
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

function quotedPaths(source: string): string[] {
  const strings = (source.match(QUOTED) ?? []).map((quoted) => quoted.slice(1, -1));
  return strings.flatMap((text) => [text, ...text.split(/[\s#]+/)]).filter((word) => PATH.test(word));
}

function otherPaths(file: string, source: string): string[] {
  if (!SCRIPT.test(file) && !DATA.test(file)) return [];
  // Without its zero bytes, UTF-16 gives the same plain names as UTF-8.
  const text = Buffer.from(source, 'latin1').toString().replaceAll('\0', '');
  if (DATA.test(file)) {
    const targets = Array.from(text.matchAll(REFERENCE), ([, ...forms]) => forms.join('').trim());
    // An address beside a schema's `$id` stands for a file beside the schema.
    return targets.map((target) => (target.includes('://') ? basename(target) : target));
  }
  const strings = (text.match(QUOTED) ?? []).map((quoted) => quoted.slice(1, -1));
  const words = strings.flatMap((each) => [...each.split(/["'#]/), ...each.split(/[\s"'#=]+/)]);
  return words.filter((word) => ANY_PATH.test(word));
}

function remembered<T>(read: (key: string) => T): (key: string) => T {
  const known = new Map<string, T>();
  return (key) => {
    if (!known.has(key)) known.set(key, read(key));
    return known.get(key) as T;
  };
}

function spellings(path: string): string[] {
  const endings = ['.ts', '.js', '.mts', '.mjs', '/index.ts', '/index.js'];
  return [path, path.replace(/js$/, 'ts'), ...endings.map((ending) => path + ending)];
}

function isSource(path: string): boolean {
  if (!existsSync(path)) return false;
  const stats = statSync(path);
  return stats.isFile() && stats.size <= MAX_SOURCE_BYTES;
}
