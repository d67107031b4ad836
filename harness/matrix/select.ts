import { join, relative, resolve, sep } from 'node:path';
import { digestJson } from '../base/digest.js';
import { MustfailError } from '../base/error.js';
import { unknownName } from '../base/nearest.js';
import { packageRoot } from '../base/package.js';
import type { Catalogue, Found } from '../grid/catalogue.js';
import type { Mutant, Task } from '../grid/definitions.js';
import { loadSpec } from '../spec/load.js';
import { DEFENCE_NAMES } from './defences.js';
import type { MatrixOptions } from './matrix.js';
import type { DefenceName } from './types.js';

export interface Selection {
  task?: string;
  /** A file. */
  spec?: string;
  mutants?: string[];
  defences?: string[];
}

const DEFAULT_SPEC = join(packageRoot, 'cells/matrix/spec.yaml');

/** What the names on a command line stand for, with the user's own files among those that define them. */
export async function select(
  catalogue: Catalogue,
  selection: Selection,
): Promise<Omit<MatrixOptions, 'seeds'> & { defences: DefenceName[]; sources: string; files: string[] }> {
  if (selection.task !== undefined && selection.spec !== undefined) {
    throw new MustfailError('usage', 'Give --task or --spec, not both.');
  }
  const [task] = selection.task === undefined ? [] : named('task', catalogue.tasks, [selection.task]);
  const real = task?.definition.verifier && {
    name: `the verifier of ${task.definition.name}`,
    create: task.definition.verifier,
    script: () => task.definition.script,
  };
  const mutants = [...catalogue.mutants].flatMap(([name, found]): [string, Mutant][] => {
    if (taskFolder(found) === undefined) return [[name, found.definition]];
    const own = task !== undefined && taskFolder(found) === taskFolder(task);
    return own ? [[name, { ...(real && { original: real.create, script: real.script }), ...found.definition }]] : [];
  });
  const defining = [
    task,
    ...catalogue.mutants.values(),
    { file: selection.spec && resolve(selection.spec), project: process.cwd() },
  ];
  return {
    spec: task?.definition.spec ?? (await loadSpec(selection.spec ?? DEFAULT_SPEC)),
    real,
    mutants: named('mutant', new Map(mutants), selection.mutants),
    defences: named('defence', new Map(DEFENCE_NAMES.map((name) => [name, name])), selection.defences),
    files: defining.flatMap((found) =>
      found?.file && !found.file.startsWith(join(packageRoot, 'cells')) ? found.file : [],
    ),
    sources: digestJson(
      defining.map((found) => (found?.file ? catalogue.sources.digestOf(found.file, found.project) : null)),
    ),
  };
}

function named<T>(kind: string, known: ReadonlyMap<string, T>, names: string[] = [...known.keys()]): T[] {
  return names.map((name) => {
    const found = known.get(name);
    if (found === undefined) throw new MustfailError('usage', unknownName(kind, name, [...known.keys()]));
    return found;
  });
}

/** A mutant that lives in a task's folder, `cells/tasks/NAME/`, is about that task alone. */
function taskFolder({ file = '', project }: Found<Mutant | Task>): string | undefined {
  const [cells, tasks, name, ...rest] = relative(project, file).split(sep);
  return cells === 'cells' && tasks === 'tasks' && rest.length > 0 ? join(project, name ?? '') : undefined;
}
