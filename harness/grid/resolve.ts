import { dirname, resolve } from 'node:path';
import type { PlannedCell } from '../../ledger/types.js';
import { digestText } from '../base/digest.js';
import { MustfailError } from '../base/error.js';
import { unknownName } from '../base/nearest.js';
import { defaultGuards } from '../gate/guards/index.js';
import { loadSpec } from '../spec/load.js';
import { specVerifier } from '../verifiers/spec.js';
import { type Catalogue, type Found, shown } from './catalogue.js';
import { type Cell, CLAIMS } from './cell.js';
import { checkChoices, checkKeys, demand } from './definition.js';
import type { Mutant, MutantDefinition } from './mutant.js';
import { digestSource } from './sources.js';
import { expectationOfSpecTask, specTask } from './spec-task.js';
import type { Choices, Chosen, Task } from './task.js';

/** A cell with every name looked up and every default filled in. */
export interface ResolvedCell {
  planned: PlannedCell;
  task: Task;
  options: Chosen<Choices>;
  verifier: Pick<MutantDefinition, 'create' | 'script'> & { variant?: string };
}

export async function resolveCell(cell: Found<Cell>, catalogue: Catalogue): Promise<ResolvedCell> {
  try {
    return await resolveNames(cell, catalogue);
  } catch (cause) {
    if (!(cause instanceof MustfailError)) throw cause;
    const place = cell.file ? shown(cell.file) : `Cell "${cell.definition.name}"`;
    throw new MustfailError(cause.code, `${place}: ${cause.message}`, { cause });
  }
}

async function resolveNames(cell: Found<Cell>, catalogue: Catalogue): Promise<ResolvedCell> {
  const { name, description = '', receipt = CLAIMS, guards, expects } = cell.definition;
  const found = await taskOf(cell, catalogue);
  const options = optionsOf(cell.definition, found.definition);
  const task = { ...found, definition: withSpecFor(options, found.definition) };
  const { label, source, ...verifier } = verifierOf(cell, task, catalogue);
  const planned: PlannedCell = {
    name,
    description,
    task: task.definition.name,
    verifier: label,
    observed: typeof cell.definition.verifier !== 'function',
    receipt,
    guards: guards ?? defaultGuards(task.definition.spec),
    options,
    expects: expects ?? expectationOfSpecTask(options.artifact),
    sources: { cell: digestOf(cell), task: digestOf(task), verifier: digestOf(source) },
  };
  return { planned, task: task.definition, options, verifier };
}

async function taskOf(cell: Found<Cell>, { tasks }: Catalogue): Promise<Found<Task>> {
  const { name, task, spec } = cell.definition;
  if (typeof task === 'string') {
    const found = tasks.get(task);
    demand(found, unknownName('task', task, [...tasks.keys()]));
    return found;
  }
  if (task) {
    demand(task.kind === 'task', 'The "task" must be a name, or come from defineTask.');
    return { ...cell, definition: task };
  }
  const folder = cell.file ? dirname(cell.file) : cell.project;
  const loaded = typeof spec === 'string' ? await loadSpec(shown(resolve(folder, spec))) : spec;
  demand(loaded?.digest, 'The "spec" must be a path, or come from defineSpec or loadSpec.');
  return { ...cell, definition: specTask(name, loaded) };
}

function optionsOf({ options = {} }: Cell, task: Task): Chosen<Choices> {
  checkKeys(`the options of task "${task.name}"`, options, Object.keys(task.options ?? {}));
  const chosen: Chosen<Choices> = {};
  for (const [name, values] of Object.entries(task.options ?? {})) {
    const value = String(options[name] ?? values[0]);
    checkChoices(`value of option "${name}"`, [value], values.map(String));
    chosen[name] = values.find((candidate) => String(candidate) === value) ?? value;
  }
  return chosen;
}

/** A plan holds one spec a task, so a task under another spec goes by that spec's id. */
function withSpecFor(options: Chosen<Choices>, task: Task): Task {
  const spec = task.specFor?.(options) ?? task.spec;
  return spec.digest === task.spec.digest ? task : { ...task, name: spec.data.id, spec };
}

function verifierOf(
  cell: Found<Cell>,
  task: Found<Task>,
  { mutants }: Catalogue,
): ResolvedCell['verifier'] & { label: string; source: Found<Cell | Task | Mutant> } {
  const { verifier } = cell.definition;
  if (typeof verifier === 'function') return { label: 'own', source: cell, create: () => verifier };
  if (verifier === 'real') {
    return { label: 'real', source: task, create: task.definition.verifier ?? (({ spec }) => specVerifier(spec)) };
  }
  const label = typeof verifier === 'string' ? verifier : verifier.name;
  const [name = '', ...rest] = String(label).split(':');
  const mutant = typeof verifier === 'string' ? mutants.get(name) : { ...cell, definition: verifier };
  demand(
    mutant || !/[./ ]/.test(name),
    `Verifier "${label}" is not a mutant's name. Import your function, or give a command to commandVerifier().`,
  );
  demand(mutant?.definition.kind === 'mutant', unknownName('verifier', name, ['real', ...mutants.keys()]));
  const { create, script, variants } = mutant.definition;
  const known = variants?.(task.definition.spec) ?? [];
  const variant = rest.length > 0 ? rest.join(':') : known[0];
  demand(!variants || variant, `Mutant "${name}" has nowhere to bite in spec "${task.definition.spec.data.id}".`);
  if (variant) checkChoices(`variant of mutant "${name}"`, [variant], known);
  return { label, source: mutant, create, script, variant };
}

/** What a program passed in has no file, so the text of its functions stands in for one. */
function digestOf({ definition, file, project }: Found<Cell | Task | Mutant>): string {
  if (file) return digestSource(file, project);
  return digestText(JSON.stringify(definition, (_, value) => (typeof value === 'function' ? String(value) : value)));
}
