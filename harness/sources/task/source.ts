// Tasks that bring their own tests, as the source of an audit's controls. Each step of the audit is one whole task.

import type { Callers } from '../../audit/callers.js';
import type { AnyInput } from '../../audit/request.js';
import type { Caller, Source } from '../../audit/source.js';
import type { AuditPlan } from '../../audit/types.js';
import { digestJson } from '../../base/digest.js';
import { counted } from '../../base/printable.js';
import { checkCount, checkUsage, millisecondsOf, shardOf } from '../../base/usage.js';
import { compared } from './compared.js';
import { findTasks } from './find-tasks.js';
import { dealt, TaskFold } from './fold.js';
import { folderTask } from './folder-rig.js';
import { harborTask } from './harbor-rig.js';
import { DEFAULT_TRIALS } from './kind.js';
import type { Task } from './rig.js';
import { type Runner, runHere } from './runner.js';
import { TASK_SENTENCES } from './sentences.js';
import { FEWEST_TRIALS } from './try-task.js';
import type { Listing, Settings, TaskLine, TaskPlan } from './types.js';
import { taskWords } from './words.js';

export const taskSource: Source<TaskPlan, Listing, TaskLine> = {
  schema: 'audit-task',
  fold: (plan, listing) => new TaskFold(plan, listing),
  sentences: TASK_SENTENCES,
  words: taskWords,
  compared,
  details: () => import('./details.js'),

  async prepare(input, common) {
    const { name, tasks } = tasksOf(input);
    const shard = input.shard === undefined ? null : shardOf(String(input.shard));
    const timeoutMs = input.timeoutMs ?? millisecondsOf(input.timeout) ?? null;
    const own = { name, trials: 0, network: Boolean(input.allowNetwork), timeoutMs, shard };
    const chosen = dealt(tasks, { task: own, control: common.control });
    checkUsage(
      chosen.length > 0 || common.control === null,
      `There is no task for --control ${common.control}. Copy the id from a report.`,
    );
    checkUsage(
      chosen.length > 0,
      `Shard ${input.shard} is dealt no task, since there ${tasks.length === 1 ? 'is 1' : `are ${tasks.length}`}. Give fewer shards.`,
    );
    own.trials = trialsOf(input, common, common.control === null ? Math.ceil(tasks.length / (shard?.count ?? 1)) : 1);
    const only = common.control?.includes('::') ? (common.control.split('::').at(-1) as string) : null;
    const settings: Settings = { seed: common.seed, trials: own.trials, network: own.network, timeoutMs, only };

    let runner: Runner;
    return {
      plan: { task: own, verifier: digestJson(tasks.map((task) => task.name)) },
      drawn: { tasks: tasks.map(({ name, digest }) => ({ name, digest })) },
      contextNames: [],
      async openCallers() {
        runner =
          input.queue === undefined
            ? await runHere(input, settings, input.task !== undefined)
            : await (await import('./queue.js')).runQueued(input, chosen, settings);
        return turns(input.concurrency ?? runner.atATime, runner.close);
      },
      async run(session) {
        const lines = await session.steps(chosen, (task) => runner.run(task), chosen.length);
        const wasTried = lines.some(({ steps }) =>
          steps.some(
            (step) => !('trials' in step) || step.trials.length < 2 || step.trials.some(({ id }) => id === only),
          ),
        );
        checkUsage(
          only === null || wasTried,
          `The task has no mutant ${only}. Copy the id from a report on the task as it is now.`,
        );
        return null;
      },
    };
  },
};

/** A task calls its own tests, so a caller is only a turn to take a step. */
export function turns(count: number, close = async (): Promise<void> => {}): Callers {
  return { callers: Array.from({ length: count }, () => ({}) as Caller), observed: false, close };
}

function tasksOf({ task, solution, command, deliverable, out }: AnyInput): { name: string; tasks: Task[] } {
  if (solution !== undefined) {
    const one = folderTask({ solution, command: String(command), deliverables: [deliverable ?? []].flat(), out });
    return { name: one.name, tasks: [one] };
  }
  const { name, tasks } = findTasks([task ?? []].flat().map(String));
  return { name, tasks: tasks.map((each) => harborTask(each.name, each.folder)) };
}

function trialsOf({ trials = DEFAULT_TRIALS }: AnyInput, { maxCalls }: AuditPlan, tasks: number): number {
  checkCount('trials', trials);
  checkUsage(trials >= FEWEST_TRIALS, `--trials must be at least ${FEWEST_TRIALS}, to leave room for one mutant.`);
  const share = Math.floor((maxCalls ?? Number.POSITIVE_INFINITY) / tasks);
  checkUsage(
    share >= FEWEST_TRIALS,
    `For ${counted(tasks, 'task')}, --max-calls must be at least ${tasks * FEWEST_TRIALS}.`,
  );
  return Math.min(trials, share);
}
