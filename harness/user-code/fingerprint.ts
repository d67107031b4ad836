// Says whether the user's code, its settings or its variables have changed since unfinished work was left. A file too
// many costs that work, and one too few mixes the verdicts of two programs, so the search is generous.
import { randomUUID } from 'node:crypto';
import { type Dirent, readdirSync } from 'node:fs';
import { basename, delimiter, dirname, extname, join, parse, resolve, sep } from 'node:path';
import { digestJson, digestText } from '../base/digest.js';
import { isFile } from '../base/is-file.js';
import { groupBy } from '../base/maps.js';
import { usedFiles } from './references.js';
import { reach, readSource } from './sources.js';

export interface Program {
  /** Command lines, or other text that names files, such as `check.py#grade`. */
  commands?: readonly string[];
  files?: readonly string[];
  /** Where it runs. */
  folder?: string;
  /** The folder of evidence, which is no part of it. */
  out: string;
  /** Files whose edits a plan already shows. What they load still counts. */
  planned?: readonly string[];
}

interface Reached {
  files: string[];
  dotEnv: string[];
  isWhole: boolean;
}

const MOST_LISTED = 20_000;
/** Code that leads to more files than this takes too long to read at every start, and counts as changed. */
const MOST_REACHED = 2000;
const MOST_QUOTED = 100;
const MOST_DECODED = 200_000;
const CODE = /\.(?:[cm]?[jt]sx?|py|rb|sh|bash|go|php|pl|pm|r|java|jar)$/i;
/** A program seldom logs to a file of these kinds, so each counts wherever it is named. */
const SETTINGS = /\.(?:json[c5]?|ya?ml|toml|ini|cfg|conf|env|properties|xml|md|jinja2?|j2)$/i;
const NOT_THE_USERS = /^(?:\.(?!env)|(?:node_modules|site-packages|__pycache__|mustfail-out)$)/;
const LOADS = /\b(?:import|from|require|source|include|load|read|open|cat\b|grep\b)/;
const WRITES = /append|write|dump|>>|[,=]\s*["'][awx]\+?b?["']/;
const LOG_NAME = /(?:^|[._-])(?:logs?|calls|out|output|outbox|sent|count|trace|cache)(?:[._-]|$)/i;

/** These change how any program runs, whether or not its code names them. */
const OF_INTERPRETERS = /^(?:PYTHON|NODE_(?:ENV|OPTIONS|PATH)$|VIRTUAL_ENV$|CONDA_PREFIX$|LC_ALL$|LANG$|TZ$)/;
/** These differ between two terminals, or are what a user mends before resuming. */
const PASSING =
  /(?:^|_)(?:KEY|TOKEN|SECRET|PASSWORD|PROXY|P?ID|SOCK)$|^(?:PATH|(?:OLD)?PWD|npm_.*|(?:OPENAI|ANTHROPIC)_BASE_URL)$/i;

/** One digest of a program's code, the files that it can be seen to read, and the variables that it can be seen to use. */
export function fingerprintOf(program: Program): string {
  const { files, dotEnv, isWhole } = filesOf(program, MOST_REACHED);
  if (!isWhole) return digestText(randomUUID());
  const shown = new Set(program.planned?.map((file) => resolve(file)));
  const code = [
    ...(program.commands ?? []),
    ...files.map(readSource).filter((text, at) => isCode(files[at] ?? '', text)),
  ];
  const words = new Set(code.flatMap((text) => partsOf(text) ?? []));
  // By its parts, since settings classes put `APP_` and `strict` together themselves.
  const isUsed = (name: string): boolean =>
    OF_INTERPRETERS.test(name) || (!PASSING.test(name) && partsOf(name)?.every((part) => words.has(part)) === true);
  const lines = dotEnv
    .flatMap((file) => readSource(file).split('\n'))
    .filter((line) => !PASSING.test(/(\w+)\s*=/.exec(line.slice(0, 200))?.[1] ?? 'KEY'));
  const variables = Object.entries(process.env).filter(([name]) => isUsed(name));
  const pointedAt = [...lines, ...variables.map((pair) => pair.join('='))].flatMap((line) =>
    inputNamedBy(line, program),
  );
  return digestJson([
    [...files, ...pointedAt].flatMap((file) => (shown.has(file) ? [] : digestText(readSource(file)))).sort(),
    lines,
    Object.fromEntries(variables),
  ]);
}

/** The file of a variable such as `RULES=strict.txt`, unless either has the name of a log. */
function inputNamedBy(assignment: string, { folder = '.' }: Program): string[] {
  const at = assignment.indexOf('=');
  const value = assignment.slice(at + 1).trim();
  const file = resolve(folder, value.replace(/^(["'])(.*)\1$/, '$2'));
  const isLog = [assignment.slice(0, at).trim(), basename(file)].some((name) => LOG_NAME.test(name));
  return !isLog && isFile(file) ? [file] : [];
}

/** The texts of the files that a program names, and then of those that they load. */
export function textsOf(program: Program): string[] {
  return filesOf(program, MOST_QUOTED).files.map((file) => decoded(readSource(file).slice(0, MOST_DECODED)));
}

/** What a plan would list, and whatever else in the program's folders has a name that its code uses, in any language. */
function filesOf({ commands = [], files = [], folder = '.', out }: Program, most: number): Reached {
  const inCommands = commands.flatMap(pathsIn).map((file) => resolve(folder, file));
  const starts = [...files, ...inCommands].filter(isFile).map((file) => resolve(file));
  // As in `python -m checks.refund`.
  const modules = commands.flatMap((command) => wordsOf(/\s-m\s+(\S+)/.exec(command)?.[1] ?? ''));
  if (starts.length + modules.length === 0) return { files: [], dotEnv: [], isWhole: true };
  const roots = [...starts.map(dirname), folder, ...(process.env.PYTHONPATH?.split(delimiter) ?? [])];
  const byName = groupBy(filesUnder(roots, resolve(out)).flatMap(namesOf), ({ name }) => name);
  const named = (names: string[]): string[] =>
    [...new Set(names)].flatMap((name) => byName.get(name) ?? []).map(({ file }) => file);
  const follow = (file: string): string[] => {
    const text = readSource(file);
    if (SETTINGS.test(file)) return named(inputsIn(decoded(text.slice(0, MOST_DECODED))));
    if (!isCode(file, text)) return [];
    const imported = usedFiles(file, text, resolve(folder)).filter((each) => CODE.test(each));
    const { words, names } = namesLoadedBy(decoded(text));
    const isOfItsLanguage = (other: string): boolean => !CODE.test(file) || languageOf(other) === languageOf(file);
    return [...imported, ...named(words).filter(isOfItsLanguage), ...named(names)];
  };
  const reached = reach([...starts, ...named(modules)], follow, most);
  return { files: reached.filter((file) => !isDotEnv(file)), dotEnv: named(['.env']), isWhole: reached.length < most };
}

/** A program need have no ending, but any other word of a command may be a log that it writes. */
function pathsIn(command: string): string[] {
  const read = command.replace(/>+\s*\S+/g, '');
  const words = [...read.split(/[#'"]/), ...read.split(/[\s#'";=]+/)];
  const isInput = (word: string): boolean =>
    CODE.test(word) || (/\w\.\w+$/.test(word) && !LOG_NAME.test(basename(word)));
  return [command, command.split(' ')[0] ?? '', ...words.filter(isInput)];
}

/** A data file counts only if it is not seen to be written, since a program may keep a log. */
function namesLoadedBy(code: string): { words: string[]; names: string[] } {
  const lines = code.split('\n');
  const writing = lines.filter((line) => WRITES.test(line));
  const handles = new Set(writing.flatMap(wordsOf));
  const naming = lines.filter((line) => handles.has(/^[\w\s]*?(\w+)\s*=/.exec(line.slice(0, 80))?.[1] ?? ''));
  const written = new Set([...writing, ...naming.filter((line) => !LOADS.test(line))].flatMap(fileNamesIn));
  const lists = code.match(/\bimport\s?\([^()]*\)/g) ?? [];
  const loading = [...lines.filter((line) => LOADS.test(line)), ...lists].join('\n');
  const anywhere = fileNamesIn(code);
  const data = [...fileNamesIn(loading), ...inputsIn(code)];
  const names = [
    ...data.filter((name) => !written.has(name)),
    ...anywhere.filter((name) => CODE.test(name)).map((name) => parse(name).name),
    // A folder of settings, from which the program picks a file by a name that it puts together.
    ...Array.from(code.matchAll(/["'`/]([\w-]{1,40})(?=["'`/])/g), ([, name]) => `${name}/`),
    // Likewise any settings of one ending, as in `settings.{stage}.json` and `*.yaml`.
    ...Array.from(code.matchAll(/(?:[}*]|%s|\+\s?["'])(\.\w{1,10})["'`]/g), ([, ending]) => `*${ending}`),
  ];
  return { words: wordsOf(loading), names };
}

const wordsOf = (text: string): string[] => text.match(/[\p{L}\p{N}_-]+/gu) ?? [];
const fileNamesIn = (text: string): string[] =>
  (text.match(/[\p{L}\p{N}_.-]+/gu) ?? []).filter((name) => name.includes('.'));
const inputsIn = (text: string): string[] => fileNamesIn(text).filter((name) => !LOG_NAME.test(name));
const partsOf = (text: string): string[] | null => text.toLowerCase().match(/[a-z\d]+/g);
const decoded = (source: string): string => Buffer.from(source, 'latin1').toString();
const isCode = (file: string, text: string): boolean => CODE.test(file) || text.startsWith('#!');
const languageOf = (file: string): string => extname(file).replace(/^\.[cm]?[jt]sx?$/, '.js');
const isDotEnv = (file: string): boolean => /^\.env(?:\.|$)/.test(basename(file));

/** The names by which code would load a file: a module's has no ending, and a package's is that of its folder. */
function namesOf(file: string): { name: string; file: string }[] {
  if (isDotEnv(file)) return [{ name: '.env', file }];
  const steps = file.replace(/(?:\.\w+)+$/, '').split(sep);
  const module = steps.findLast((step) => !/^(?:index|__init__|__main__|src|lib|dist)$/.test(step)) ?? '';
  const isSetting = SETTINGS.test(file) && !LOG_NAME.test(basename(file)) && !LOG_NAME.test(steps.at(-2) ?? '');
  const asData = [
    ...(basename(file).includes('.') ? [basename(file)] : []),
    ...(isSetting ? [`${steps.at(-2)}/`, `*${extname(file)}`] : []),
  ];
  return (CODE.test(file) ? [module] : asData).map((name) => ({ name, file }));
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
