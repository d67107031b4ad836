// Finds the local files that a source names, by reading it and never by running it.
import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { createRequire, isBuiltin } from 'node:module';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import type { ParserPlugin } from '@babel/parser';
import type { Jiti } from 'jiti';
import { packageRoot } from '../base/package.js';

export const SCRIPT = /\.[cm]?[jt]s$/;

const MAX_SOURCE_BYTES = 10_000_000;
const QUOTED = /'[^'\n]*'|"[^"\n]*"|`[^`]*`/g;
const PLAIN_PATH = /^\.\.?\/[^*?]+$|^[\w./-]+\.\w{1,5}$/;
const ANY_PATH = /^\.\.?\/[^*?]+$|^[\p{L}\p{M}\p{N}_ ./@+-]+\.\w{1,5}$/u;
const PYTHON_IMPORT = /^[ \t]*(?:from[ \t]+([\w.]+)[ \t]+)?import[ \t]+(\([^)]*|.*)/gm;
/** Where a spec names an example or a schema, and a schema another. */
const REFERENCE = /(?:\bschema|\bfile|\$ref)["']?\s*:\s*(?:"([^"#\n]+)|'([^'#\n]+)|([^\s"'#,{}[\]][^#,}\]\n]*))/g;
const ENDINGS = ['.ts', '.js', '.mts', '.mjs', '.cts', '.cjs', '.tsx', '.jsx'];

/** The files that a script names in quotes, as format 1 found them. Stored digests cover these, so this must not change. */
export function quotedFiles(file: string, source: string, project: string): string[] {
  const words = SCRIPT.test(file) ? stringsIn(source).flatMap((text) => [text, ...text.split(/[\s#]+/)]) : [];
  const endings = ['.ts', '.js', '.mts', '.mjs', '/index.ts', '/index.js'];
  const spellings = (path: string): string[] => [path, path.replace(/js$/, 'ts'), ...endings.map((end) => path + end)];
  return words
    .filter((word) => PLAIN_PATH.test(word))
    .flatMap((name) => [dirname(file), project].flatMap((from) => spellings(resolve(from, name))).find(isSource) ?? []);
}

/** Those, and all else that a script, a Python module, a shell script or a spec can be seen to use. */
export function usedFiles(file: string, source: string, project: string): string[] {
  // Without its zero bytes, UTF-16 gives the same plain names as UTF-8.
  const text = Buffer.from(source, 'latin1').toString().replaceAll('\0', '');
  const real = behindLinks(file, project);
  const folders = [dirname(file), dirname(real), project];
  const find = (name: string): string[] =>
    folders.map((folder) => filesAt(resolve(folder, name))).find(({ length }) => length > 0) ?? [];
  const ofCommand = (command: string): string[] => [
    ...Array.from(command.matchAll(/(?:^|\s)-m\s+([\w.]+)/g), ([, name]) => `${name}.__main__`).flatMap((name) =>
      pythonModules(name, [project]),
    ),
    ...wordsIn(command)
      .filter((word) => /^[\w.][\w./-]*\w$/.test(word) && /[./]/.test(word))
      .flatMap(find)
      .filter(isProgram),
  ];

  if (/\.(json|ya?ml)$/i.test(file)) {
    const targets = Array.from(text.matchAll(REFERENCE), ([, ...forms]) => forms.join('').trim());
    // An address beside a schema's `$id` stands for a file beside the schema.
    return targets.map((target) => (target.includes('://') ? basename(target) : target)).flatMap(find);
  }
  if (file.endsWith('.py') || /^#!.*python/.test(text)) {
    return pythonImports(text).flatMap((name) => pythonModules(name, folders));
  }
  if (!ENDINGS.some((ending) => file.endsWith(ending)) && !/^#!.*node/.test(text)) {
    return file.endsWith('.sh') || text.startsWith('#!') ? ofCommand(text) : [];
  }
  // The second reading sees `join('checks', 'refund.py')` as one path.
  const strings = [...new Set([text, text.replace(/(?<=[\w.])["'],\s*["'](?=[\w.])/g, '/')].flatMap(stringsIn))];
  const paths = strings.flatMap((each) => [...each.split(/["'#]/), ...wordsIn(each)]);
  return [
    ...quotedFiles(file, source, project),
    ...[...new Set(paths)].filter((path) => ANY_PATH.test(path)).flatMap(find),
    ...strings.flatMap(ofCommand),
    ...importsOf(file, text).flatMap((name) => imported(name, real, project)),
  ];
}

function stringsIn(source: string): string[] {
  return (source.match(QUOTED) ?? []).map((quoted) => quoted.slice(1, -1));
}

/** A variable before a path, as in `${root}/check.py`, is taken for the file's own folder or the project. */
function wordsIn(command: string): string[] {
  return command.split(/(?:[})]|\$\w+)"?\/|[\s"'#=;]+/);
}

const load = createRequire(import.meta.url);

/** The built-in cells import only by paths, which their strings show, so a plan of those never loads the parser. */
function importsOf(file: string, text: string): string[] {
  if (file.startsWith(join(packageRoot, 'cells'))) return [];
  const names: string[] = [];
  const plugins: ParserPlugin[] = ['decorators', 'typescript', ...(/\.[cm]?ts$/.test(file) ? [] : (['jsx'] as const))];
  const options = { sourceType: 'unambiguous', errorRecovery: true, createImportExpressions: true, plugins } as const;
  try {
    const ahead: unknown[] = [(load('@babel/parser') as typeof import('@babel/parser')).parse(text, options).program];
    for (const node of ahead as (SyntaxNode | null)[]) {
      if (typeof node !== 'object' || node === null) continue;
      const named = node.callee?.name === 'require' ? node.arguments?.[0] : node.source;
      if (typeof named?.value === 'string') names.push(named.value);
      for (const [key, part] of Object.entries(node)) if (key !== 'loc' && typeof part === 'object') ahead.push(part);
    }
  } catch (error) {
    // A file that does not parse loads nothing.
    if (!(error instanceof SyntaxError)) throw error;
  }
  return names;
}

interface SyntaxNode {
  source?: { value?: unknown };
  callee?: { name?: string };
  arguments?: { value?: unknown }[];
}

let loader: Jiti | undefined;

/** The loader of cells says where a name such as `#checks` or that of a workspace's package leads. */
function imported(name: string, from: string, project: string): string[] {
  if (name.startsWith('.')) return filesAt(resolve(dirname(from), name));
  if (isBuiltin(name) || /^mustfail(\/|$)/.test(name)) return [];
  loader ??= (load('jiti') as typeof import('jiti')).createJiti(import.meta.url);
  const url = loader.esmResolve(name, { parentURL: pathToFileURL(from).href, try: true });
  const files = url?.startsWith('file:') ? [fileURLToPath(url)].filter(isSource) : [];
  return files.filter((file) => !realpathSync(file).includes('node_modules')).map((file) => behindLinks(file, project));
}

/** `from a import b` gives `a.b`, because `b` may be a module. */
function pythonImports(code: string): string[] {
  return [...code.matchAll(PYTHON_IMPORT)].flatMap(([, from, names = '']) => {
    const start = from === undefined ? '' : from.replace(/\w$/, '$&.');
    return names
      .replace(/#.*/g, '')
      .split(',')
      .map((name) => start + (/[\w.]+/.exec(name)?.[0] ?? ''));
  });
}

/** The files that importing `a.b` runs: those of `a`, and then those of `b`. */
function pythonModules(name: string, roots: readonly string[]): string[] {
  const [, dots = '', dotted = ''] = /^(\.*)(.*)/.exec(name) ?? [];
  const steps = dotted.split('.');
  const starts = dots ? roots.slice(0, 1).map((root) => resolve(root, '../'.repeat(dots.length - 1))) : roots;
  return starts
    .flatMap((start) => steps.map((_, at) => resolve(start, ...steps.slice(0, at + 1))))
    .flatMap((path) => [`${path}.py`, resolve(path, '__init__.py')])
    .filter(isSource);
}

/** Where `check.ts` and `check.js` both exist, loaders differ in which `./check` means, so both count. */
function filesAt(path: string): string[] {
  if (isSource(path)) return [path];
  const completed = [path, resolve(path, 'index')].flatMap((stem) => ENDINGS.map((ending) => stem + ending));
  return [path.replace(/js(x?)$/, 'ts$1'), ...completed].filter(isSource);
}

/** The project itself may lie behind a link, which must not become part of a file's name. */
function behindLinks(file: string, project: string): string {
  return resolve(project, relative(realpathSync(project), realpathSync(file)));
}

/** Any other file in a command may be one that it writes. */
function isProgram(file: string): boolean {
  return /\.(py|sh|rb|[cm]?[jt]s)$/.test(file) || readFileSync(file, 'latin1').startsWith('#!');
}

function isSource(path: string): boolean {
  if (!existsSync(path)) return false;
  const stats = statSync(path);
  return stats.isFile() && stats.size <= MAX_SOURCE_BYTES;
}
