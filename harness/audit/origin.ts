// How an audit was asked for, so that a report can give a command that runs and point at the verifier's file.
// It is kept apart from the evidence, which must be the same on any machine, and it holds no key, address or absolute path.

import { existsSync, readFileSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { isFile } from '../base/is-file.js';
import { withoutFolders } from '../base/without-folders.js';
import { writeWhole } from '../base/write-file.js';
import { readJson } from './evidence.js';
import type { AuditRequest } from './request.js';
import type { AuditReport } from './types.js';

const ORIGIN_FILE = 'origin.json';
const COMMAND_FLAGS = ['--command', '--solution', '--against'];

/** `file` is from the top of the repository, with forward slashes. */
export interface Place {
  file: string;
  line: number;
}

export interface Origin {
  format: 1;
  /** The digest of the evidence that it belongs to. */
  evidence: string;
  /** The flags and their values, with `null` for a value that was not kept. A suite has its config file instead. */
  words?: (string | null)[];
  verifier?: Place;
  /** Of the clauses that have a verifier of their own, as tasks do. */
  clauses: Record<string, Place>;
}

export function writeOrigin(dir: string, request: AuditRequest, report: AuditReport, words?: string[]): void {
  const { verifier, command = '', judge, spec, schema, dataset } = request;
  const named = [verifier, judge, ...command.split(/[\s'"]+/), spec, schema, dataset].flat();
  const tasks = [request.task ?? []].flat();
  const clauses = report.clauses.flatMap(({ id }) => {
    const folders = tasks.map((path) => (basename(resolve(path)) === id ? path : join(path, id)));
    const place = firstPlace(folders.flatMap((folder) => [join(folder, 'tests/test.sh'), join(folder, 'task.toml')]));
    return place ? [[id, place]] : [];
  });
  const origin: Origin = {
    format: 1,
    evidence: report.evidence,
    words: words?.map((word, index) => keptOf(withoutFolders(word, ['.']), words[index - 1] ?? '')),
    verifier: firstPlace(named.filter((one) => typeof one === 'string')),
    clauses: Object.fromEntries(clauses),
  };
  writeWhole(join(dir, ORIGIN_FILE), `${JSON.stringify(origin, null, 2)}\n`);
}

/** An audit from code or from an earlier release has none, and one that a later audit left behind does not count. */
export function readOrigin(dir: string, { evidence }: AuditReport): Origin | undefined {
  const file = join(dir, ORIGIN_FILE);
  const origin = existsSync(file) ? readJson<Origin>('audit-origin', file) : undefined;
  return origin?.evidence === evidence ? origin : undefined;
}

function keptOf(value: string, flag: string): string | null {
  const isPrivate =
    flag === '--header' ||
    value.includes('://') ||
    value.split(/[\s='"]/).some(isPathOfThisMachine) ||
    (COMMAND_FLAGS.includes(flag) && !value.trim().split(/\s+/).every(cannotBeKey));
  return isPrivate ? null : value;
}

/** A JSON pointer also begins with a slash. */
function isPathOfThisMachine(text: string): boolean {
  return text.length > 1 && isAbsolute(text) && existsSync(text.split(/[\\/]/, 2).join(sep));
}

/** Nothing tells a key from any other argument, so only the program, switches, placeholders and files are safe. */
function cannotBeKey(word: string, index: number): boolean {
  return (index === 0 && !word.includes('=')) || /^(?:-\w|--[a-z-]+|\{\w*\})$/.test(word) || existsSync(word);
}

/** The first that is a file in the repository. `check.py#name` gives the line that defines that name. */
export function firstPlace(targets: string[]): Place | undefined {
  const top = repositoryTop();
  for (const target of targets) {
    const [, path = '', name] = /^(.*?)(?:#(\w+)[^/\\]*)?$/s.exec(target) ?? [];
    const file = relative(top, resolve(path));
    if (!isFile(path) || isAbsolute(file) || file.split(sep)[0] === '..') continue;
    const defines = new RegExp(`\\b(?:def|function|class|const|let|var)\\s+${name}\\b|^${name}\\s*=`);
    const lines = name === undefined ? [] : readFileSync(path, 'utf8').split('\n');
    return { file: file.replaceAll(sep, '/'), line: lines.findIndex((line) => defines.test(line)) + 1 || 1 };
  }
  return undefined;
}

/** Outside a repository, the working folder stands for it. */
function repositoryTop(): string {
  for (let folder = resolve('.'); folder !== dirname(folder); folder = dirname(folder)) {
    if (existsSync(join(folder, '.git'))) return folder;
  }
  return resolve('.');
}
