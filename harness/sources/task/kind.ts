import type { SourceKind } from '../../audit/source.js';

export interface TaskOptions {
  /** Folders in Harbor's layout, patterns for them, or folders that hold them. */
  task?: string | string[];
  /** A folder that holds a right answer, and in which `command` tests it. */
  solution?: string;
  /** Patterns for the files of `solution` that are the answer. */
  deliverable?: string | string[];
  /** The most runs of the tests for each task or step. */
  trials?: number;
  allowNetwork?: boolean;
  /** As `2/4`. */
  shard?: string;
  /** The address of a Redis whose workers audit the tasks. */
  queue?: string;
}

export const DEFAULT_TRIALS = 80;

const load: SourceKind['load'] = async () => (await import('./source.js')).taskSource;

export const task: SourceKind = {
  namedBy: 'task',
  options: {
    task: { argument: 'folder...', help: "tasks in Harbor's layout, which bring their own tests" },
    trials: {
      argument: 'n',
      help: `the most runs of the tests for each task (default: ${DEFAULT_TRIALS})`,
      type: 'count',
    },
    allowNetwork: { help: 'let solutions and tests use the network, unless their task forbids it' },
    shard: { argument: 'i/n', help: 'audit only part i of n of the tasks, counting from 1' },
    queue: { argument: 'url', help: 'hand the tasks to workers, through this Redis' },
  },
  takes: ['python', 'sandbox'],
  bringsVerifier: true,
  load,
};

/** The same source, without Harbor's files. */
export const solution: SourceKind = {
  namedBy: 'solution',
  options: {
    solution: { argument: 'folder', help: 'a right answer that --command tests, with --deliverable' },
    deliverable: {
      argument: 'pattern',
      help: "the files that are the answer, as 'out/**'; may be repeated",
      type: 'repeated',
    },
  },
  takes: ['command', 'python', 'sandbox', 'trials', 'allowNetwork'],
  needs: ['command', 'deliverable'],
  bringsVerifier: true,
  load,
};
