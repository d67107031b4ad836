// The kinds of cell, as the engine runs them. `ledger/kinds.ts` says how their traces are read.

import type { Plan } from '../../ledger/types.js';
import type { Problem } from '../../ledger/verify/types.js';
import { checkUsage } from '../base/usage.js';
import { pipelineRuns } from '../pipeline/kind.js';
import type { SourceReader } from '../user-code/sources.js';
import type { AskWires, PreparedGrid } from './1-plan.js';
import type { GridFolder } from './2-resume.js';
import type { GridOptions } from './options.js';
import type { Outdated } from './outdated.js';

export interface RunKind {
  /** `recorded` is the plan of the folder that is replayed. */
  prepare(options: GridOptions, recorded: Plan | undefined, askWorkers?: AskWires): Promise<PreparedGrid>;
  /** The finished runs of a resumed folder that may no longer be true. */
  outdated(folder: GridFolder, grid: PreparedGrid, options: GridOptions): Promise<Outdated>;
  /** For a worker of a queue, where the plan's cells are not those of the catalogue. */
  accept?(offered: Plan, project: string): Promise<PreparedGrid>;
  /** Runs at a time, where they cannot run beside each other as the usual ones do. */
  concurrency?: number;
  /** Its runs choose their own models, so the plan's need have no price. */
  choosesModels?: true;
  /** Whether a folder can be brought from one plan to another without `--extend`, as no run would be lost. */
  extendsUnasked?(held: Plan, wanted: Plan, dir: string): boolean;
  /** Of what its runs depend on and the plan does not hold. No run is kept across a change of it. */
  fingerprint?(plan: Plan, dir: string, options: GridOptions): string;
  /** Changes to the sources of the plan as a whole, besides those of its cells. */
  changedSources?(plan: Plan, project: string, reader: SourceReader): Problem[];
}

/** Loaded on need, since `verify` asks for a kind and runs nothing. */
const taskRuns: RunKind = {
  async prepare(options, _recorded, askWorkers) {
    checkUsage(options.python === undefined && options.recording === undefined, '--python needs --pipeline.');
    return (await import('./1-plan.js')).prepareGrid(options, askWorkers);
  },
  outdated: async (...given) => (await import('./outdated.js')).outdatedTaskRuns(...given),
};

/** Of a plan, or of the options that ask for one. */
export function runKindOf(...of: ({ pipeline?: unknown } | undefined)[]): RunKind {
  return of.some((each) => each?.pipeline !== undefined) ? pipelineRuns : taskRuns;
}
