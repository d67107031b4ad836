import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { digestText } from '../base/digest.js';

const MAX_SOURCE_BYTES = 10_000_000;
const SCRIPT = /\.[cm]?[jt]s$/;
const NOT_SOURCE = /\.(test|spec|d)\.[cm]?[jt]s$|(^|[\\/])(node_modules|testing|\.[^\\/]+)[\\/]/;
const QUOTED = /'[^'\n]*'|"[^"\n]*"|`[^`]*`/g;
const PATH = /^\.\.?\/[^*?]+$|^[\w./-]+\.\w{1,5}$/;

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
export function definitionFiles(folder: string): { path: string; definer: string }[] {
  return scriptsUnder(folder).flatMap((path) => {
    const definer = /\bdefine(?:Cell|Task|Mutant)(?=\s*[(<])/.exec(readSource(join(folder, path)))?.[0];
    return definer ? [{ path, definer }] : [];
  });
}

export function digestFolder(folder: string): string {
  return digestText(JSON.stringify(scriptsUnder(folder).map((path) => [path, readSource(join(folder, path))])));
}

/**
 * Digests a file with every local file that it names in quotes. That covers its imports, and also the script in
 * `commandVerifier('python check.py')`, whose edit must make a new plan just as much.
 */
export function digestSource(file: string, project: string): string {
  const sources = new Map<string, string>();
  const visit = (path: string): void => {
    if (sources.has(path)) return;
    const source = readSource(path);
    sources.set(path, source);
    if (!SCRIPT.test(path)) return;
    for (const name of namedPaths(source)) {
      const named = [dirname(path), project].flatMap((folder) => spellings(resolve(folder, name))).find(isSource);
      if (named) visit(named);
    }
  };
  visit(resolve(file));
  return digestText(JSON.stringify([...sources.values()]));
}

function namedPaths(source: string): string[] {
  const strings = (source.match(QUOTED) ?? []).map((quoted) => quoted.slice(1, -1));
  return strings.flatMap((text) => [text, ...text.split(/[\s#]+/)]).filter((word) => PATH.test(word));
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
