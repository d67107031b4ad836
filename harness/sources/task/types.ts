import type { Texts, Tree } from '../../base/file-tree.js';
import type { SandboxName } from '../../sandbox/types.js';
import type { SchemaBundle } from '../../spec/types.js';
import type { Change, Leak } from './facts.js';

/** All that bears on how one task is tried. A worker gets it too. */
export interface Settings {
  seed: number | string;
  trials: number;
  network: boolean;
  /** In place of the task's own limits on time. */
  timeoutMs: number | null;
  /** The id of the one mutant to try. */
  only: string | null;
}

export interface TaskPlan {
  task: {
    name: string;
    trials: number;
    network: boolean;
    timeoutMs: number | null;
    shard: { index: number; count: number } | null;
  };
}

/** Every task that was named, in whichever shard it is. */
export interface Listing {
  tasks: { name: string; digest: string }[];
}

/** A line of the evidence: all that happened to one task. */
export interface TaskLine {
  task: string;
  /** A task with no steps has one. */
  steps: StepRecord[];
  texts: Texts;
}

export type StepRecord = { step: string | null } & ({ cannotRun: string } | Tried);

export interface Tried {
  sandbox: SandboxName;
  /** Where the tests ran: among the agent's files, in an environment of their own, or as a plain command. */
  mode: 'shared' | 'separate' | 'command';
  /** How the sandbox differed from what the task asks for, in ways that could fail a right solution. */
  doubts: string[];
  /** The task's own image was used. */
  faithful: boolean;
  /** The solution's script, if there is one. */
  solving?: { code: number; output: string };
  /** What the solution wrote. */
  solution: Tree;
  deliverables: Deliverable[];
  leaks: Leak[];
  /** The tests on the solution as it is. The last run came after all the others. */
  solved: Run[];
  trials: Trial[];
  /** Whether every mutant that could be made was tried. */
  exhausted: boolean;
}

export interface Deliverable {
  path: string;
  /** The instruction or the user names this file, or the task publishes a schema for it. */
  named: boolean;
  /** A schema for it that the agent can read. */
  schema?: { name: string; bundle: SchemaBundle };
}

/** One run of the tests. */
export interface Run {
  /** `null` if they wrote none that Harbor would take. */
  rewards: Record<string, number> | null;
  /** Why there are none: how the sandbox ended, or what is wrong with the file. */
  error?: string;
  /** They were ended from outside. */
  stopped?: true;
  /** The end of what they printed. A mutant's is kept only if there are no rewards. */
  output?: string;
}

/** Why a control is known to be wrong. One with no proof can give a warning, and never a finding. */
export type Proof = { by: 'instruction' } | { by: 'schema'; keywords: string[] } | { by: 'none' };

export interface Control extends Change {
  /** Unique in its step, and the same on any seed. */
  id: string;
  proof: Proof;
}

export interface Trial extends Control {
  /** The files in which it differs from the solution. */
  changes: Tree;
  /** One that is proved wrong and is paid is run again, in a new sandbox. */
  runs: Run[];
}
