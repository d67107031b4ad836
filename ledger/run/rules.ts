import { MustfailError } from '../../harness/base/error.js';
import { artifactOf } from '../../harness/spec/bytes.js';
import { restoreSpec } from '../../harness/spec/restore.js';
import type { Context, Spec } from '../../harness/spec/types.js';
import type { Prices } from '../../recorder/types.js';
import { taskOf } from '../plan.js';
import type { Plan, PlannedCell, PlannedTask } from '../types.js';

/** The part of a plan by which one cell's traces are read. */
export interface CellRules {
  cell: PlannedCell;
  task: PlannedTask;
  spec: Spec;
  prices: Prices;
  /** The ids of the clauses written as functions, which evidence cannot evaluate. */
  functions: string[];
}

/** In the order of the plan's cells. */
export function rulesOf(plan: Plan): CellRules[] {
  const specs = new Map<PlannedTask, Spec>();
  return plan.cells.map((cell) => {
    const task = taskOf(plan, cell);
    const spec = specs.get(task) ?? restoreSpec(task.spec);
    specs.set(task, spec);
    const functions = task.spec.clauses.filter(({ kind }) => kind === 'function').map(({ id }) => id);
    return { cell, task, spec, prices: plan.prices, functions };
  });
}

/** The clauses that the bytes break, functions aside. None can be shown to hold in a context that lacks their inputs. */
export function brokenClauses(spec: Spec, bytes: string, context: Context): string[] {
  try {
    return spec.violations(artifactOf(spec, bytes), context).map(({ clause }) => clause);
  } catch (error) {
    if (error instanceof MustfailError) return spec.clauses.map(({ id }) => id);
    throw error;
  }
}
