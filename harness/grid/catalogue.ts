import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { join, relative } from 'node:path';
import { pathToFileURL } from 'node:url';
import { MustfailError } from '../base/error.js';
import { importFile } from '../base/import-file.js';
import { isObject } from '../base/json.js';
import { unknownName } from '../base/nearest.js';
import { builtFile, packageRoot } from '../base/package.js';
import { checkUsage } from '../base/usage.js';
import { createSourceReader, definitionFiles, digestFolder, type SourceReader } from '../user-code/sources.js';
import { type Cell, DEFAULT_GRID, defineCell, demand, type Mutant, type Task } from './definitions.js';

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
  sources: SourceReader;
}

type Definition = Cell | Task | Mutant;
/** The exports of each built-in file, by its path under `cells/`. */
type Built = Record<string, Record<string, unknown>>;

/** The built-in cells, tasks and mutants, then those under `cells/` in the user's folder. */
export async function loadCatalogue(userFolder: string): Promise<Catalogue> {
  const found = await findIn(packageRoot, builtIsCurrent() ? await loadBuilt() : undefined);
  if (realpathSync(userFolder) !== realpathSync(packageRoot)) found.push(...(await findIn(userFolder)));
  return {
    cells: byName(found, 'cell'),
    tasks: byName(found, 'task'),
    mutants: byName(found, 'mutant'),
    sources: createSourceReader(),
  };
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

export interface Selection {
  /** What the output folder is named for. */
  name: string;
  cells: Found<Cell>[];
}

/** Each grid's cells, in the order of their rows. */
export function gridsOf(catalogue: Catalogue): Map<string, Found<Cell>[]> {
  const grids = new Map<string, Found<Cell>[]>();
  for (const cell of inRowOrder([...catalogue.cells.values()])) {
    for (const grid of cell.definition.grids ?? [DEFAULT_GRID]) grids.set(grid, [...(grids.get(grid) ?? []), cell]);
  }
  return grids;
}

/** A grid, the cells named, or the cells named within a grid. With neither: the user's own cells, or else the default grid. */
export function selectCells(
  catalogue: Catalogue,
  { grid, cells, project }: { grid?: string; cells?: readonly (string | Cell)[]; project: string },
): Selection {
  const grids = gridsOf(catalogue);
  const members = grids.get(grid ?? DEFAULT_GRID);
  if (!members) throw new MustfailError('usage', unknownName('grid', grid ?? DEFAULT_GRID, [...grids.keys()]));
  if (!cells) {
    const own = [...catalogue.cells.values()].filter((cell) => cell.project !== packageRoot);
    if (!grid && own.length > 0) return { name: 'cells', cells: inRowOrder(own) };
    return { name: grid ?? DEFAULT_GRID, cells: members };
  }
  const chosen = cells.map((cell) =>
    typeof cell === 'string' ? cellNamed(catalogue, cell) : { definition: defineCell(cell), project },
  );
  const names = chosen.map((cell) => cell.definition.name);
  const outsider = grid ? chosen.find((cell) => !members.includes(cell)) : undefined;
  const twin = names.find((name, index) => names.indexOf(name) !== index);
  checkUsage(names.length > 0, 'Name at least one cell.');
  checkUsage(!twin, `Two cells are named "${twin}". Rename one.`);
  checkUsage(!outsider, `Cell "${outsider?.definition.name}" is not in grid "${grid}". Leave the grid out to run it.`);
  return { name: grid ?? (names.length === 1 ? String(names[0]) : 'cells'), cells: inRowOrder(chosen) };
}

function cellNamed(catalogue: Catalogue, name: string): Found<Cell> {
  const cell = catalogue.cells.get(name);
  if (!cell) throw new MustfailError('usage', unknownName('cell', name, [...catalogue.cells.keys()]));
  return cell;
}

function inRowOrder(cells: Found<Cell>[]): Found<Cell>[] {
  const row = ({ definition }: Found<Cell>): number => definition.row ?? Number.MAX_SAFE_INTEGER;
  return cells.toSorted((a, b) => row(a) - row(b) || (a.definition.name < b.definition.name ? -1 : 1));
}
