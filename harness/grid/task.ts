import type { Measure } from '../../ledger/types.js';
import type { Model, Script } from '../../recorder/types.js';
import type { Json, JsonObject } from '../base/json.js';
import type { Random } from '../base/random.js';
import type { Gate } from '../gate/types.js';
import type { Spec } from '../spec/types.js';
import type { Verifier } from '../verifiers/types.js';
import { checkChoices, checkKeys, checkName, demand } from './definition.js';
import type { VerifierParts } from './mutant.js';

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

const KEYS = [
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
  checkKeys('a task', definition, KEYS);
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
