// Finds the files that a verifier's answers may depend on, by reading and in any language. A file too many costs a
// resumed audit its earlier calls, and one too few mixes the verdicts of two verifiers, so the search is generous.
import { type Dirent, readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, delimiter, dirname, join, parse, resolve, sep } from 'node:path';
import { digestJson, digestText } from '../base/digest.js';
import { isFile } from '../base/is-file.js';
import { groupBy } from '../base/maps.js';
import { createSourceReader } from '../grid/sources.js';
import { verifierNamed } from '../verifiers/kinds.js';
import type { AnyInput } from './request.js';

const MOST_LISTED = 20_000;
const MOST_BYTES = 10_000_000;
const MOST_SOURCE = 200_000;
const CODE = /\.(?:[cm]?[jt]sx?|py|rb|sh|bash|go|php|pl|pm|r|java|jar)$/i;
/** No verifier logs to a file of these kinds, so each counts wherever it is named. */
const SETTINGS = /\.(?:ya?ml|toml|ini|cfg|md|jinja2?|j2)$/i;
const NOT_THE_USERS = /^(?:\.|(?:node_modules|site-packages|__pycache__|mustfail-out)$)/;
const LOADS = /^.*\bimport\s*\([^)]*\)|^.*\b(?:import|from|require|source|include|load|read|open).*/gm;
const WRITES = /append|write|dump|[,=]\s*["'][awx]\+?b?["']/;

/** Changes when the verifier is edited, so that its earlier answers are not resumed. Only an audit with a folder needs it. */
export function fingerprintOf(input: AnyInput): string | null {
  if (input.out === undefined) return null;
  const named = verifierNamed(input);
  if (named) return digestJson(digestsFrom(named.target, input.out));
  // A function comes from the running program, unless that is a test runner.
  const [, program = 'node_modules'] = process.argv;
  return digestJson([String(input.verifier), program.includes('node_modules') ? [] : digestsFrom(program, input.out)]);
}

/** The text of a function, or the first part of all that a module or a command leads to. A service or a judge has none. */
export function sourceOf({ verifier, command, out = 'mustfail-out' }: AnyInput): string {
  if (typeof verifier === 'function') return String(verifier);
  let source = command ?? '';
  for (const text of textsFrom(verifier ?? source, out)) {
    source += `\n${text}`;
    if (source.length > MOST_SOURCE) break;
  }
  return source.slice(0, MOST_SOURCE);
}

function digestsFrom(target: string, out: string): string[] {
  return Array.from(textsFrom(target, out), (text) => digestText(text)).sort();
}

/** The texts of the files that `target` names, as a module or in a command, and then of those that they load. */
function* textsFrom(target: string, out: string): Generator<string> {
  const words = [...target.split(/[#'"]/), ...target.split(/[\s#'";=]+/)];
  // A program need have no ending, but any other word of a command may be a log that it writes.
  const named = [target, target.split(' ')[0] ?? '', ...words.filter((word) => CODE.test(word) || SETTINGS.test(word))];
  // This follows a JavaScript import out of the folders that are listed below.
  const known = Object.keys(createSourceReader().filesOf(named, '.')).filter((file) => CODE.test(file));
  const reached = new Set([...named, ...known].filter(isFile).map((file) => resolve(file)));
  // As in `python -m checks.refund`.
  const modules = wordsOf(/\s-m\s+(\S+)/.exec(target)?.[1] ?? '');
  if (reached.size + modules.length === 0) return;
  const roots = [...[...reached].map(dirname), '.', ...(process.env.PYTHONPATH?.split(delimiter) ?? [])];
  const byName = groupBy(filesUnder(roots, resolve(out)), nameOf);
  const follow = (names: string[]): void => {
    for (const file of names.flatMap((name) => byName.get(name) ?? [])) reached.add(file);
  };
  follow(modules);
  for (const file of reached) {
    const text = textOf(file);
    yield text;
    if (CODE.test(file) || text.startsWith('#!')) follow(namesLoadedBy(text));
  }
}

function textOf(file: string): string {
  try {
    const { size } = statSync(file);
    return size > MOST_BYTES ? String(size) : readFileSync(file, 'utf8').replaceAll('\r\n', '\n');
  } catch {
    // The verifier could not read it either.
    return '';
  }
}

/** A data file counts only if it is seen to be read and not written, since a verifier may keep a log. */
function namesLoadedBy(code: string): string[] {
  const written = new Set(code.split('\n').flatMap((line) => (WRITES.test(line) ? fileNamesIn(line) : [])));
  const loading = (code.match(LOADS) ?? []).join('\n');
  const anywhere = fileNamesIn(code);
  return [
    ...wordsOf(loading),
    ...fileNamesIn(loading).filter((name) => !written.has(name)),
    ...anywhere.filter((name) => SETTINGS.test(name)),
    ...anywhere.filter((name) => CODE.test(name)).map((name) => parse(name).name),
  ];
}

const wordsOf = (text: string): string[] => text.match(/[\p{L}\p{N}_-]+/gu) ?? [];
const fileNamesIn = (text: string): string[] =>
  (text.match(/[\p{L}\p{N}_.-]+/gu) ?? []).filter((name) => name.includes('.'));

/** The name by which code would load a file: a module's has no ending, and a package's is that of its folder. */
function nameOf(file: string): string {
  if (!CODE.test(file)) return basename(file).includes('.') ? basename(file) : '';
  const steps = file.replace(/(?:\.\w+)+$/, '').split(sep);
  return steps.findLast((step) => !/^(?:index|__init__|__main__|src|lib|dist)$/.test(step)) ?? '';
}

/** The nearest first, so that a start in a home folder does not list the whole disk. */
function filesUnder(roots: string[], skipped: string): string[] {
  const [folders, files] = [new Set(roots.map((root) => resolve(root))), [] as string[]];
  for (const folder of folders) {
    if (files.length + folders.size > MOST_LISTED) break;
    for (const entry of folder === skipped ? [] : entriesOf(folder)) {
      if (NOT_THE_USERS.test(entry.name)) continue;
      const path = join(folder, entry.name);
      if (entry.isDirectory()) folders.add(path);
      else if (entry.isFile() || isFile(path)) files.push(path);
    }
  }
  return files;
}

function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}
