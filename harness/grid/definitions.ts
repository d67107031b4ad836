import type { Expectation, Measure, PlannedCell } from '../../ledger/types.js';
import type { Model, Script } from '../../recorder/types.js';
import { MustfailError } from '../base/error.js';
import { isObject, type Json, type JsonObject } from '../base/json.js';
import { unknownName } from '../base/nearest.js';
import type { Random } from '../base/random.js';
import { type Gate, GUARD_NAMES, type GuardName } from '../gate/types.js';
import type { Artifact, Context, Example, Spec } from '../spec/types.js';
import type { Verifier } from '../verifiers/types.js';

export const CLAIMS: PlannedCell['receipt'] = ['check', 'witness', 'assertions'];

/** The grid that `run` takes when none is named, and that a cell joins when it names none. */
export const DEFAULT_GRID = 'default';

export interface CellDefinition<A = Artifact, C = Context> {
  name: string;
  description?: string;
  grids?: string[];
  /** Its place in tables. Cells without one come last, by name. */
  row?: number;
  /** A task or its name. Give this or `spec`. */
  task?: Task | string;
  /** A spec, or its file's path from the cell's file. An agent is then asked to verify and deliver one of its artifacts. */
  spec?: Spec | string;
  /** `real`, a mutant or its name, or a function of your own. */
  verifier: string | Mutant | Verifier<A, C>;
  /** Which of the verifier's claims reach the receipt, besides its verdict. All of them by default. */
  receipt?: PlannedCell['receipt'];
  /** By default, those of `createGate`. */
  guards?: GuardName[];
  /** The task's own. A cell made of a spec has one, `artifact`: `good`, `bad`, or the id of the one clause to break. */
  options?: Record<string, string | number | boolean>;
  /** A cell made of a spec expects, by default, that a good artifact is delivered and a bad one is not. */
  expects?: Expectation;
  /** Globs, from the cell's file, for files that it depends on without naming them, such as a checker's imports. */
  sources?: string[];
}

export interface Cell extends CellDefinition {
  readonly kind: 'cell';
}

const CELL_KEYS = [
  'name',
  'description',
  'grids',
  'row',
  'task',
  'spec',
  'verifier',
  'receipt',
  'guards',
  'options',
  'expects',
  'sources',
];
const EXPECTED_FACTS = ['delivered', 'shippedWrong', 'bytesBound', 'artifactViolated', 'checkRan'];

/** One arrangement of task, verifier, receipt, guards and artifact, with the outcome that it expects. */
export function defineCell<A = Artifact, C = Context>(definition: CellDefinition<A, C>): Cell {
  checkKeys('a cell', definition, [...CELL_KEYS, 'kind']);
  const { name, description = '', grids = [], row = 0, task, spec, verifier, expects } = definition;
  checkName('cell', name);
  demand(typeof description === 'string', `The description of cell "${name}" must be text.`);
  demand(Number.isFinite(row), `The row of cell "${name}" must be a number.`);
  demand(Array.isArray(grids), `Cell "${name}" must give its grids in a list.`);
  for (const grid of grids) checkName('grid', grid);
  demand(!task !== !spec, `Cell "${name}" needs a "task" or a "spec", and not both.`);
  demand(verifier, `Cell "${name}" needs a "verifier": "real", a mutant's name or a function.`);
  checkChoices('guard', definition.guards ?? [], GUARD_NAMES);
  checkChoices('part of a receipt', definition.receipt ?? [], CLAIMS);
  const { sources = [] } = definition;
  const isGlob = (glob: unknown): boolean =>
    typeof glob === 'string' && /^!?[^!/]/.test(glob) && !/^!?\w:|\\/.test(glob);
  demand(
    Array.isArray(sources) && sources.every(isGlob),
    `Give the sources of cell "${name}" as a list of globs from its file, with "/" between folders, such as ["../checks/*.py"].`,
  );
  if (task || expects !== undefined) checkExpectation(name, expects ?? {});
  return { ...(definition as CellDefinition), kind: 'cell' };
}

function checkExpectation(cell: string, expects: Expectation): void {
  checkKeys('"expects"', expects, [...EXPECTED_FACTS, 'guard']);
  const { guard, ...facts } = expects;
  if (guard !== undefined) checkChoices('guard', [guard], GUARD_NAMES);
  for (const [fact, value] of Object.entries(facts)) {
    demand(typeof value === 'boolean', `Cell "${cell}" must expect "${fact}" to be true or false.`);
  }
  demand(
    guard !== undefined || Object.keys(facts).length > 0,
    `Cell "${cell}" expects nothing, so it could never fail. Add, say, expects: { shippedWrong: false }.`,
  );
}

export interface Tool {
  name: string;
  description: string;
  /** A JSON Schema for the arguments. Without one the tool takes none. */
  parameters?: JsonObject;
  /** A result holds no clock and no unseeded value, or a replay would differ. What is thrown is shown to the model. */
  run(args: JsonObject): Json | Promise<Json>;
}

/** Runs the framework's own loop. It gives the final answer, or `null` if the run ended without one. */
export type Agent = (job: { prompt: string; tools: Tool[] }) => Promise<string | null>;

/** What a cell may set, with the values that each takes. The first is the default. */
export type Choices = Record<string, readonly (string | number | boolean)[]>;
export type Chosen<C extends Choices> = { [Name in keyof C]: C[Name][number] };

export interface Steps<S, C extends Choices> {
  scenario: S;
  options: Chosen<C>;
  agent: Agent;
  model: Model;
  gate: Gate;
}

export interface TaskDefinition<S extends JsonObject = JsonObject, C extends Choices = Choices> {
  name: string;
  spec: Spec;
  /** For a task whose options change what is demanded: the spec that then takes the place of `spec`. */
  specFor?(options: Chosen<C>): Spec;
  /** `model` calls the model directly, so its grid has no framework axis. The default is `agent`. */
  uses?: 'agent' | 'model';
  options?: C;
  /** The same seed must give the same scenario; `random` is drawn from it. */
  scenario(seed: number, given: { random: Random; options: Chosen<C> }): S;
  run(steps: Steps<S, C>): Promise<unknown>;
  /** The verifier that cells call `real`. By default it evaluates the spec. */
  verifier?(parts: VerifierParts): Verifier;
  measures?: Record<string, Measure>;
  script: Script;
}

export interface Task extends TaskDefinition {
  readonly kind: 'task';
}

const TASK_KEYS = [
  'kind',
  'name',
  'spec',
  'specFor',
  'uses',
  'options',
  'scenario',
  'run',
  'verifier',
  'measures',
  'script',
];

/** A job to run: a spec, a scenario drawn from a seed, and the steps that lead to the gate. */
export function defineTask<S extends JsonObject, const C extends Choices>(definition: TaskDefinition<S, C>): Task {
  checkKeys('a task', definition, TASK_KEYS);
  const { name, spec, uses = 'agent', options = {} } = definition;
  checkName('task', name);
  demand(typeof spec?.digest === 'string', `Task "${name}" needs a spec from defineSpec or loadSpec.`);
  checkChoices('value of "uses"', [uses], ['agent', 'model']);
  for (const step of ['scenario', 'run', 'script'] as const) {
    demand(typeof definition[step] === 'function', `Task "${name}" needs a function "${step}".`);
  }
  for (const [option, values] of Object.entries(options)) {
    demand(Array.isArray(values) && values.length > 0, `Option "${option}" of task "${name}" needs a list of values.`);
  }
  // The engine only hands a task's own scenario and options back to it, so it need not know their types.
  return { ...(definition as unknown as TaskDefinition), kind: 'task' };
}

/** What a verifier is built from, afresh for each run. */
export interface VerifierParts {
  /** The harness sees every evaluation of these clauses, and counts "check ran" from that. */
  spec: Spec;
  random: Random;
  /** For a judge. Its calls go through the recorder. */
  model: Model;
  /** The fixed control, for a mutant that has learnt it. */
  fixedControl(): Example;
  /** One of the mutant's `variants`. */
  variant: string | undefined;
}

export interface MutantDefinition {
  name: string;
  /** The one fault, in a line. */
  description: string;
  /** For a family of mutants, such as one a clause. A cell picks one as `name:variant`. */
  variants?(spec: Spec): string[];
  create(parts: VerifierParts): Verifier;
  /** The verifier that it is a mutation of, if that is not the spec's own evaluation. */
  original?(parts: VerifierParts): Verifier;
  /** Its variant is a clause that the matrix leaves out of the gate's spec too. */
  inSpecToo?: boolean;
  /** How the scripted model answers this verifier's own calls. It returns nothing for anyone else's. */
  script?(spec: Spec): (...request: Parameters<Script>) => ReturnType<Script> | undefined;
}

export interface Mutant extends MutantDefinition {
  readonly kind: 'mutant';
}

/** A verifier with one known fault, written over a spec's clauses so that it applies to any spec. */
export function defineMutant(definition: MutantDefinition): Mutant {
  checkKeys('a mutant', definition, [
    'kind',
    'name',
    'description',
    'variants',
    'create',
    'original',
    'inSpecToo',
    'script',
  ]);
  checkName('mutant', definition.name);
  demand(typeof definition.description === 'string', `Mutant "${definition.name}" needs a one-line description.`);
  demand(typeof definition.create === 'function', `Mutant "${definition.name}" needs a function "create".`);
  return { ...definition, kind: 'mutant' };
}

/** Names become folder names and table cells, so they are kept plain. */
const NAME = /^[A-Za-z0-9][\w-]{0,63}$/;

export function checkName(what: string, name: unknown): void {
  if (typeof name === 'string' && NAME.test(name)) return;
  throw new MustfailError(
    'input',
    `${JSON.stringify(name)} cannot name a ${what}. Use up to 64 letters, digits, "_" and "-", starting with a letter or digit.`,
  );
}

/** TypeScript is stripped, not checked, when a user's file is loaded, so a misspelt key has to be caught here. */
export function checkKeys(what: string, value: unknown, known: readonly string[]): void {
  if (!isObject(value)) throw new MustfailError('input', `Expected an object for ${what}.`);
  for (const key of Object.keys(value)) {
    if (!known.includes(key)) throw new MustfailError('input', unknownName(`key of ${what}`, key, known));
  }
}

export function checkChoices(what: string, chosen: unknown, known: readonly string[]): void {
  demand(Array.isArray(chosen), `Give each ${what} in a list, such as ["${known[0]}"].`);
  for (const choice of chosen) demand(known.includes(choice), unknownName(what, String(choice), known));
}

export function demand(condition: unknown, message: string): asserts condition {
  if (!condition) throw new MustfailError('input', message);
}
