import type { FrameworkEntry } from '../../frameworks/types.js';
import type { Plan, PlannedTask } from '../../ledger/types.js';
import { digestJson } from '../base/digest.js';
import { version } from '../base/package.js';
import { demand } from './definition.js';
import type { ResolvedCell } from './resolve.js';

type Settings = Pick<Plan, 'name' | 'model' | 'prices' | 'seeds' | 'maxTurns' | 'shard'>;

/** All that affects what the runs produce, and nothing about how they travel. */
export function makePlan(cells: ResolvedCell[], frameworks: FrameworkEntry[], settings: Settings): Plan {
  const { name, shard, ...rest } = settings;
  return {
    format: 1,
    name,
    mustfail: version,
    ...rest,
    frameworks: frameworks.map(({ name, wire, versions }) => ({ name, wire, versions: versions ?? {} })),
    tasks: plannedTasks(cells),
    cells: cells.map(({ planned }) => planned),
    ...(shard && { shard }),
  };
}

function plannedTasks(cells: ResolvedCell[]): Plan['tasks'] {
  const tasks = new Map<string, PlannedTask>();
  for (const { task } of cells) {
    const planned: PlannedTask = { spec: task.spec.data, uses: task.uses ?? 'agent', measures: task.measures ?? {} };
    const same = digestJson(tasks.get(task.name) ?? planned) === digestJson(planned);
    demand(same, `Two different tasks are named "${task.name}". Rename one.`);
    tasks.set(task.name, planned);
  }
  return Object.fromEntries(tasks);
}
