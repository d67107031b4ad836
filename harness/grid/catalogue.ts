import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { join, relative } from 'node:path';
import { pathToFileURL } from 'node:url';
import { importFile } from '../base/import-file.js';
import { isObject } from '../base/json.js';
import { builtFile, packageRoot } from '../base/package.js';
import type { Cell } from './cell.js';
import { demand } from './definition.js';
import type { Mutant } from './mutant.js';
import { definitionFiles, digestFolder } from './sources.js';
import type { Task } from './task.js';

export interface Found<T> {
  definition: T;
  /** Its source file, unless a program passed it in. */
  file?: string;
  /** The folder that holds its `cells/`. */
  project: string;
}

/** Everything that was found by its file, by name. */
export interface Catalogue {
  cells: Map<string, Found<Cell>>;
  tasks: Map<string, Found<Task>>;
  mutants: Map<string, Found<Mutant>>;
}

type Definition = Cell | Task | Mutant;
/** The exports of each built-in file, by its path under `cells/`. */
type Built = Record<string, Record<string, unknown>>;

/** The built-in cells, tasks and mutants, then those under `cells/` in the user's folder. */
export async function loadCatalogue(userFolder: string): Promise<Catalogue> {
  const found = await findIn(packageRoot, builtIsCurrent() ? await loadBuilt() : undefined);
  if (realpathSync(userFolder) !== realpathSync(packageRoot)) found.push(...(await findIn(userFolder)));
  return { cells: byName(found, 'cell'), tasks: byName(found, 'task'), mutants: byName(found, 'mutant') };
}

/** Compiled cells load faster, but an edit to their source must count without a build. */
function builtIsCurrent(): boolean {
  const stamp = builtFile('cells/source.sha256');
  return existsSync(stamp) && readFileSync(stamp, 'utf8') === digestFolder(join(packageRoot, 'cells'));
}

async function loadBuilt(): Promise<Built> {
  return (await import(pathToFileURL(builtFile('cells/linked.js')).href)).files;
}

async function findIn(project: string, built?: Built): Promise<Found<Definition>[]> {
  const found: Found<Definition>[] = [];
  for (const { path, definer } of definitionFiles(join(project, 'cells'))) {
    const file = join(project, 'cells', path);
    const exported = (built?.[path] ?? (await importFile(shown(file)))).default;
    demand(isDefinition(exported), `${shown(file)}: write "export default ${definer}({ ... })".`);
    found.push({ definition: exported, file, project });
  }
  return found;
}

function isDefinition(value: unknown): value is Definition {
  return isObject(value) && ['cell', 'task', 'mutant'].includes(String(value.kind));
}

function byName<T extends Definition>(found: Found<Definition>[], kind: T['kind']): Map<string, Found<T>> {
  const named = new Map<string, Found<T>>();
  // A name becomes a folder, and some file systems ignore case.
  const files = new Map<string, string>();
  for (const entry of found.filter((entry): entry is Found<T> => entry.definition.kind === kind)) {
    const { name } = entry.definition;
    const [first, second] = [files.get(name.toLowerCase()), shown(entry.file ?? name)];
    demand(!first, `Two ${kind}s are named "${name}": ${first} and ${second}. Rename one.`);
    files.set(name.toLowerCase(), second);
    named.set(name, entry);
  }
  return named;
}

export function shown(file: string): string {
  return relative(process.cwd(), file);
}
