import { existsSync, realpathSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { taskOf } from '../../ledger/plan.js';
import type { Plan, PlannedCell } from '../../ledger/types.js';
import type { Problem } from '../../ledger/verify/types.js';
import { packageRoot } from '../base/package.js';
import { changedDefinitions, type Definition, definitionsIn } from '../migrations/sources.js';
import { BUILT_IN, createSourceReader, matchGlobs, type SourceReader } from '../user-code/sources.js';
import { runKindOf } from './kinds.js';

export interface Staleness {
  /** A finding for each source that is not what the evidence was made with. */
  changed: Problem[];
  /** The cells of which not every source could be found, or has a digest in the plan. */
  unchecked: string[];
}

/** Compares the digests in a folder's plan with the files as they are now. It reads them, and runs none. */
export async function checkSources(dir: string, plan: Plan, only?: string): Promise<Staleness> {
  const [first = process.cwd(), other] = projectsOf(dir, plan.cells);
  const staleness = await checkProject(first, plan, only);
  if (other === undefined || staleness.changed.length > 0) return staleness;
  const { changed, unchecked } = await checkProject(other, plan, only);
  return {
    changed: changed.map((each) => ({ ...each, message: `In ${other}, ${each.message}` })),
    unchecked: unchecked.filter((name) => staleness.unchecked.includes(name)),
  };
}

async function checkProject(project: string, plan: Plan, only: string | undefined): Promise<Staleness> {
  const { cells } = plan;
  const reader = createSourceReader();
  const staleness: Staleness = { changed: [], unchecked: [] };
  let definitions: Definition[] | undefined;
  for (const cell of cells.filter(({ name }) => only === undefined || name === only)) {
    if (!cell.files) definitions ??= definitionsIn(project);
    const { problems, whole } = cell.files
      ? { problems: await changedFiles(cell, project, reader), whole: !cell.inline }
      : await changedDefinitions(cell, taskOf(plan, cell).spec, definitions ?? [], reader);
    for (const message of problems) staleness.changed.push({ cell: cell.name, message });
    if (!whole) staleness.unchecked.push(cell.name);
  }
  staleness.changed.push(...(runKindOf(plan).changedSources?.(plan, project, reader) ?? []));
  return staleness;
}

/**
 * The working folder or the nearest one above the evidence, whichever holds more of the sources. If they hold as many,
 * either may be meant, and so both are given.
 */
function projectsOf(dir: string, cells: readonly PlannedCell[]): string[] {
  const own = cells
    .flatMap(({ files }) => (files ? Object.keys(files) : ['cells']))
    .filter((name) => !name.startsWith(BUILT_IN));
  const held = (folder: string): number =>
    folder === resolve(packageRoot) ? 0 : own.filter((name) => existsSync(join(folder, name))).length;
  const above: string[] = [];
  for (let folder = realpathSync(dir); folder !== dirname(folder); folder = dirname(folder)) above.push(folder);
  const most = Math.max(1, ...[process.cwd(), ...above].map(held));
  const found = [[process.cwd()], above].flatMap((folders) => folders.find((folder) => held(folder) === most) ?? []);
  return [...new Set(found)];
}

async function changedFiles(
  { files = {}, globs }: PlannedCell,
  project: string,
  reader: SourceReader,
): Promise<string[]> {
  const names = Object.keys(files);
  const builtIn = names.filter((name) => name.startsWith(BUILT_IN));
  const own = names.filter((name) => !builtIn.includes(name)).map((name) => resolve(project, name));
  const matched = globs ? await matchGlobs(globs.patterns, resolve(project, globs.from)) : [];
  const now = {
    ...reader.filesOf(
      builtIn.map((name) => join(packageRoot, name.slice(BUILT_IN.length))),
      packageRoot,
    ),
    ...reader.filesOf([...own, ...matched], project),
  };
  return Object.keys({ ...files, ...now }).flatMap((name) => {
    if (now[name] === files[name]) return [];
    if (!(name in now)) return [`${name} is gone, or this is not the project that made the evidence.`];
    return [name in files ? `${name} has changed since the evidence was made.` : `${name} is a new source.`];
  });
}
