import { digestJson } from '../harness/base/digest.js';
import type { Plan, PlannedCell, PlannedTask, RunId } from './types.js';

/** The shards of one plan share its digest, so that their traces can be merged. */
export function planDigest({ shard: _shard, ...plan }: Plan): string {
  return digestJson(plan);
}

/** Whether a run made under one plan is a run of the other: all that it depends on is the same in both. */
export function sameInputs(a: Plan, b: Plan, run: RunId): boolean {
  const inputs = runInputs(a, run);
  return inputs !== undefined && inputs === runInputs(b, run);
}

const knownInputs = new WeakMap<Plan, Map<string, string>>();

/** What is not named here counts, so that a field which a plan gains later cannot be overlooked. */
function runInputs(plan: Plan, run: RunId): string | undefined {
  const known = knownInputs.get(plan) ?? new Map<string, string>();
  knownInputs.set(plan, known);
  const key = `${run.cell}/${run.framework}`;
  if (known.has(key)) return known.get(key);

  const { format, name, mustfail, prices, seeds, shard, pipeline, tasks, cells, frameworks, model, maxTurns, ...rest } =
    plan;
  const cell = cells.find((each) => each.name === run.cell);
  const framework = frameworks.find((each) => each.name === run.framework);
  if (!cell || (run.framework !== null && !framework)) return undefined;
  const digest = digestJson({
    ...rest,
    // An agent speaks its framework's wire format, and only an agent has turns.
    ...(framework ? { model: { ...model, wire: null }, framework, maxTurns } : { model }),
    cell: cellInputs(plan, cell),
    basis: basisOf(plan, run).map((earlier) => runInputs(plan, earlier) ?? null),
  });
  known.set(key, digest);
  return digest;
}

/** A cell with its task. What its sources hold counts, and where they lie does not. */
export function cellInputs(plan: Plan, cell: PlannedCell): object {
  return { ...cell, files: Object.values(cell.files ?? {}).sort(), task: [cell.task, taskOf(plan, cell)] };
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

/** A run's cell and framework, which are the same on every seed: `stub_named/openai`. */
export function placeOf({ cell, run }: { cell: string; run: string }): string {
  return `${cell}/${run.replace(/-s\d+$/, '')}`;
}

/** A run's name within its folder: `stub_named/openai-s1`. */
export function runId(run: RunId): string {
  return `${run.cell}/${runName(run)}`;
}
