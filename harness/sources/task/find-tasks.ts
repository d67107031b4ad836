import { createHash } from 'node:crypto';
import { lstatSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import { globSync } from 'tinyglobby';
import { MustfailError } from '../../base/error.js';
import { isFile, isFolder } from '../../base/is-file.js';
import { groupBy } from '../../base/maps.js';
import { isWithin } from '../../sandbox/view.js';

/** What running a task's code here leaves behind, and what is installed beside it. */
export const NOT_OF_THE_TASK =
  /(^|\/)(\.git|__pycache__|\.pytest_cache|\.mypy_cache|\.ruff_cache|node_modules|\.?venv|mustfail-out)(\/|$)/;

export interface Found {
  /** What the tasks are called together. */
  name: string;
  /** In the order of their names. */
  tasks: { name: string; folder: string }[];
}

/** Each pattern names tasks, or folders that hold tasks at any depth. */
export function findTasks(patterns: readonly string[]): Found {
  const named = patterns.map((pattern) => ({ pattern, folders: matchesOf(pattern).flatMap(tasksIn) }));
  // A shell's * also gives the files that lie beside the tasks.
  const empty = named.find(
    ({ pattern, folders }) => folders.length === 0 && (named.length === 1 || !(isFile(pattern) || isFolder(pattern))),
  );
  const folders = [...new Set(named.flatMap((each) => each.folders))];
  if (empty || folders.length === 0) {
    const mend =
      'A task is a folder with a task.toml. For any other folder, use --solution with --command and --deliverable.';
    throw new MustfailError('input', `There is no task at ${empty?.pattern ?? patterns[0]}. ${mend}`);
  }
  let common = folders[0] as string;
  while (!folders.every((folder) => isWithin(folder, common)) && dirname(common) !== common) common = dirname(common);
  const alike = groupBy(folders, (folder) => basename(folder));
  const tasks = folders.map((folder) => ({
    name: alike.get(basename(folder))?.length === 1 ? basename(folder) : relative(common, folder).replaceAll(sep, '/'),
    folder,
  }));
  return { name: basename(common) || 'tasks', tasks: tasks.sort((a, b) => (a.name < b.name ? -1 : 1)) };
}

function matchesOf(pattern: string): string[] {
  if (isFolder(pattern) || isFile(pattern)) return [resolve(pattern)];
  return globSync(pattern.replace(/\/$/, ''), { onlyFiles: false, expandDirectories: false, absolute: true }).map(
    (path) => resolve(path),
  );
}

function tasksIn(path: string): string[] {
  if (!isFolder(path)) return basename(path) === 'task.toml' ? [dirname(path)] : [];
  if (isFile(join(path, 'task.toml'))) return [path];
  return readdirSync(path, { withFileTypes: true }).flatMap((entry) => {
    const inner = join(path, entry.name);
    const isSearched = entry.isDirectory() ? !NOT_OF_THE_TASK.test(entry.name) : isFile(join(inner, 'task.toml'));
    return isSearched ? tasksIn(inner) : [];
  });
}

/** The paths of a folder's files and links, in order. No link is followed. */
export function filesIn(folder: string, within = ''): string[] {
  return readdirSync(join(folder, within), { withFileTypes: true })
    .sort((a, b) => (a.name < b.name ? -1 : 1))
    .flatMap((entry) => {
      const path = within + entry.name;
      if (NOT_OF_THE_TASK.test(entry.name)) return [];
      return entry.isDirectory() ? filesIn(folder, `${path}/`) : entry.isFile() || entry.isSymbolicLink() ? [path] : [];
    });
}

const MAX_DIGESTED_BYTES = 256 * 1024 * 1024;

/** A file too large to read at every start counts by its size. */
export function digestFolder(folder: string, skips: (path: string) => boolean = () => false): string {
  const digest = createHash('sha256');
  for (const path of filesIn(folder).filter((each) => !skips(each))) {
    const file = join(folder, path);
    const stats = lstatSync(file);
    digest.update(`${path}\0${stats.size}\0${stats.mode & 0o100}\0`);
    if (stats.size <= MAX_DIGESTED_BYTES) digest.update(stats.isFile() ? readFileSync(file) : readlinkSync(file));
  }
  return digest.digest('hex');
}

const MAX_SMALL_BYTES = 256 * 1024;
const MAX_SMALL_FILES = 300;

/** Of files with their sizes, the small ones that lie nearest the top. Schemas and answers are looked for among these. */
export function smallOnes(files: readonly { path: string; size: number }[]): string[] {
  let room = 64 * MAX_SMALL_BYTES;
  const fits = ({ size }: { size: number }): boolean => {
    if (size > MAX_SMALL_BYTES) return false;
    room -= size;
    return room >= 0;
  };
  return files
    .toSorted((a, b) => a.path.split('/').length - b.path.split('/').length || (a.path < b.path ? -1 : 1))
    .filter(fits)
    .slice(0, MAX_SMALL_FILES)
    .map(({ path }) => path);
}

export function readSmallFiles(folder: string, skips: (path: string) => boolean = () => false): Map<string, Buffer> {
  const files = filesIn(folder)
    .filter((path) => !skips(path))
    .flatMap((path) => {
      const stats = lstatSync(join(folder, path));
      return stats.isFile() ? [{ path, size: stats.size }] : [];
    });
  return new Map(smallOnes(files).map((path) => [path, readFileSync(join(folder, path))]));
}
