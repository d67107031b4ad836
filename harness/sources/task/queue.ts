// Both sides of `--queue`. A job is a whole task, which a worker finds in its own copy of the project.

import { join, relative } from 'node:path';
import type { AnyInput } from '../../audit/request.js';
import { MustfailError, messageOf } from '../../base/error.js';
import { jsonText, parseExact } from '../../base/exact-json.js';
import { isFile } from '../../base/is-file.js';
import { version } from '../../base/package.js';
import { checkStored } from '../../base/stored.js';
import { checkUsage } from '../../base/usage.js';
import { demand } from '../../grid/definitions.js';
import { DEFAULTS } from '../../grid/options.js';
import { JOBS_OUT, openQueue } from '../../grid/queue/jobs.js';
import { connect, type Reply } from '../../grid/queue/redis.js';
import { openRoster } from '../../grid/queue/roster.js';
import type { Work } from '../../grid/queue/worker.js';
import { isWithin } from '../../sandbox/view.js';
import { harborTask } from './harbor-rig.js';
import type { Task } from './rig.js';
import { type Machine, type Runner, runHere } from './runner.js';
import type { Settings, TaskLine } from './types.js';

interface Notice {
  mustfail: string;
  settings: Settings;
  /** Each path is from the project's folder. */
  tasks: { name: string; path: string; digest: string }[];
}

export async function runQueued(input: AnyInput, tasks: Task[], settings: Settings): Promise<Runner> {
  const { signal = new AbortController().signal, onNote = () => {}, concurrency = JOBS_OUT } = input;
  checkUsage(
    (input.sandbox ?? input.python) === undefined,
    'With --queue, give --sandbox and --python to each worker.',
  );
  const outside = tasks.find(({ folder }) => !isWithin(folder, '.'));
  checkUsage(!outside, `Workers find a task by its path, so run this in a folder that holds ${outside?.name}.`);
  const listed = tasks.map(({ name, folder, digest }) => ({ name, path: relative('.', folder), digest }));
  const notice: Notice = { mustfail: version, settings, tasks: listed };
  const link = await connect(String(input.queue), { reconnect: false });
  const roster = openRoster(link, { timeoutMs: DEFAULTS.timeoutMs, signal, onNote });
  const queue = openQueue<{ number: number }, Reply>(link, { name: 'tasks', notice, roster, concurrency, onNote });
  return {
    atATime: concurrency,
    async run(task) {
      const number = tasks.indexOf(task);
      const { worker, trace, fatal } = await queue.ask(`task-${number + 1}`, { number }, signal);
      if (fatal) throw new MustfailError('environment', `Worker ${worker}: ${fatal.message}`);
      try {
        const line = checkStored<TaskLine>('audit-task', parseExact(String(trace)), `The result of ${task.name}`);
        demand(line.task === task.name, `It is of ${line.task}, and not of ${task.name}.`);
        return line;
      } catch (cause) {
        const message = `Worker ${worker} sent a result that does not hold, and it was not kept. ${messageOf(cause)}`;
        throw new MustfailError('environment', message, { cause });
      }
    },
    async close() {
      await queue.close();
      link.redis.disconnect();
    },
  };
}

/** A worker takes part only if it has every task as the notice has it. */
export async function taskWork(posted: object, machine: Machine & { concurrency?: number }): Promise<Work> {
  const { mustfail, settings, tasks: listed } = posted as Notice;
  demand(mustfail === version, `It has mustfail ${version}, and the audit has ${mustfail}.`);
  const tasks = listed.map(({ name, path, digest }) => {
    demand(
      isWithin(path, '.') && isFile(join(path, 'task.toml')),
      `It has no task at ${path}. Start it in a copy of the project.`,
    );
    const task = harborTask(name, join(process.cwd(), path));
    demand(task.digest === digest, `Its copy of ${name} differs from the audit's. Update its files.`);
    return task;
  });
  const runner = await runHere(machine, settings, true);
  return {
    noun: 'task',
    concurrency: machine.concurrency ?? runner.atATime,
    async perform(job, stop) {
      stop.onabort = runner.close;
      const line = await runner.run(tasks[(job as { number: number }).number] as Task);
      // A task whose sandbox was ended from here would seem not to run.
      if (stop.aborted) throw new MustfailError('interrupted', 'It was stopped.');
      return { trace: jsonText(line) };
    },
    close: runner.close,
  };
}
