// What trying a task needs of it, whether it has Harbor's layout or is a folder with a command.

import type { Files } from '../../base/file-tree.js';
import type { Run, Settings, Tried } from './types.js';

/** A task that cannot run is neither a pass nor a finding. The message is a sentence that says why. */
export class CannotRun extends Error {}

export interface Task {
  name: string;
  folder: string;
  /** Of all its files. */
  digest: string;
  /** Throws `CannotRun`. */
  steps(): { name: string | null; open(where: Where): Promise<Rig> }[];
}

/** The settings, and what this machine adds to them. */
export interface Where extends Settings {
  sandbox?: string;
  python?: string;
  signal: AbortSignal;
}

/** One step of a task, with its solution run. */
export interface Rig extends Pick<Tried, 'sandbox' | 'mode' | 'doubts' | 'faithful' | 'solving'> {
  /** What the agent is told. */
  instruction: string;
  /** The small files that it can read before it starts. */
  given: ReadonlyMap<string, Buffer>;
  /** The task has users of its own, and the sandbox has not, so `given` may hold what the agent could not read. */
  showsMore?: boolean;
  /** The files that the solution wrote. */
  made: ReadonlyMap<string, Buffer>;
  /** The contents of the files that the task keeps from the agent. */
  secrets: { script?: Buffer; others: Buffer[] };
  /** What the instruction says of the file. A `scratch` file is not named, and never reaches the tests. */
  standing(path: string): 'asked' | 'mentioned' | 'optional' | 'unnamed' | 'scratch';
  /** Runs the tests on the solution with these changes, or on an agent that did nothing. */
  test(changes: Files | 'nothing', how: { fresh: boolean; timeoutMs?: number }): Promise<Run>;
  close(): Promise<void>;
}
