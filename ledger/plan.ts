import { digestJson } from '../harness/base/digest.js';
import type { Plan, PlannedCell, PlannedTask, RunId } from './types.js';

/** The shards of one plan share its digest, so that their traces can be merged. */
export function planDigest({ shard: _shard, ...plan }: Plan): string {
  return digestJson(plan);
}

export function taskOf(plan: Plan, cell: PlannedCell): PlannedTask {
  return plan.tasks[cell.task] as PlannedTask;
}

/**
 * By framework, then cell, then seed. Runs that use no framework come first. Shards are dealt runs in turn, or, if runs
 * build on each other, all the runs of one framework and seed at a time.
 */
export function plannedRuns(plan: Plan): RunId[] {
  const { index, count } = plan.shard ?? { index: 1, count: 1 };
  const linked = plan.cells.some(({ after }) => after?.length);
  const runs: RunId[] = [];
  let dealt = 0;
  for (const [row, framework] of [null, ...plan.frameworks.map(({ name }) => name)].entries()) {
    for (const cell of plan.cells) {
      if ((taskOf(plan, cell).uses === 'model') !== (framework === null)) continue;
      for (const [column, seed] of plan.seeds.entries()) {
        const turn = linked ? row * plan.seeds.length + column : dealt++;
        if (turn % count === index - 1) runs.push({ cell: cell.name, framework, seed });
      }
    }
  }
  return runs;
}

/** The runs that must have ended before this one starts. */
export function basisOf(plan: Plan, run: RunId): RunId[] {
  const { after = [] } = plan.cells.find(({ name }) => name === run.cell) ?? {};
  return after.map((cell) => ({ ...run, cell }));
}

/** A run's name within its cell: `openai-s1`, or `model-s1` if its task calls the model directly. */
export function runName({ framework, seed }: Pick<RunId, 'framework' | 'seed'>): string {
  return `${framework ?? 'model'}-s${seed}`;
}

/** A run's name within its folder: `stub_named/openai-s1`. */
export function runId(run: RunId): string {
  return `${run.cell}/${runName(run)}`;
}
