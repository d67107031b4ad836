import type { Expectation, PlannedCell } from '../../ledger/types.js';
import { GUARD_NAMES, type GuardName } from '../gate/types.js';
import type { Artifact, Context, Spec } from '../spec/types.js';
import type { Verifier } from '../verifiers/types.js';
import { checkChoices, checkKeys, checkName, demand } from './definition.js';
import type { Mutant } from './mutant.js';
import type { Task } from './task.js';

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
}

export interface Cell extends CellDefinition {
  readonly kind: 'cell';
}

const KEYS = ['name', 'description', 'grids', 'row', 'task', 'spec', 'verifier', 'receipt', 'guards', 'options'];
const EXPECTED_FACTS = ['delivered', 'shippedWrong', 'bytesBound', 'artifactViolated', 'checkRan'];

/** One arrangement of task, verifier, receipt, guards and artifact, with the outcome that it expects. */
export function defineCell<A = Artifact, C = Context>(definition: CellDefinition<A, C>): Cell {
  checkKeys('a cell', definition, [...KEYS, 'expects', 'kind']);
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
