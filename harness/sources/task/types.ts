import type { Texts, Tree } from '../../base/file-tree.js';
import type { SandboxName } from '../../sandbox/types.js';
import type { SchemaBundle } from '../../spec/schema/graph.js';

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
  /** The instruction or the user asks for this file. */
  named: boolean;
  /** A schema for it that the agent can read. */
  schema?: { name: string; bundle: SchemaBundle };
}

/** A file that the agent can read, and that holds the answer. */
export interface Leak {
  path: string;
  /** The deliverable that it equals, or the solution's script. */
  of: string;
  /** The task keeps the same content as its key, or calls it one, and the instruction does not point to it. */
  isKey: boolean;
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

export interface Control {
  /** Unique in its step, and the same on any seed. */
  id: string;
  /** The name of the edit that made it. */
  edit: string;
  file?: string;
  /** Of an edit of JSON: the pointer, and the text there before and after. */
  field?: { pointer: string; was: string; now: string | null };
  proof: Proof;
}

export interface Trial extends Control {
  /** The files in which it differs from the solution. */
  changes: Tree;
  /** One that is proved wrong and is paid is run again, in a new sandbox. */
  runs: Run[];
}

type OfStep = { step: string | null };
type OfMutant = OfStep & Pick<Control, 'edit' | 'file' | 'field'> & { repaired: string[] };

export interface TaskFacts {
  'cannot-run': OfStep & { why: string };
  'no-deliverable': OfStep;
  'solution-fails': OfStep & { reward: number; output: string };
  'solution-short': OfStep & { reward: number };
  'solution-breaks-schema': OfStep & { file: string; schema: string; keywords: string[] };
  'idle-paid': OfStep & { reward: number; full: number };
  'no-reward': OfStep & { on: string; count: number; error: string; output: string };
  'reward-varies': OfStep & { rewards: (number | null)[] };
  'answer-readable': OfStep & Leak;
  'deliverable-unchecked': OfMutant;
  'schema-unchecked': OfMutant & { schema: string; keywords: string[] };
  survivor: OfMutant & { rank: number; bounded: boolean };
  'bytes-compared': OfStep & { file: string };
  'met-sandbox': OfStep & { said: string };
  'shared-mode': { tasks: number };
}

export interface TaskFigures {
  /** Of this shard. One has run if each of its steps reached a result. */
  all: number;
  ran: number;
  shard: TaskPlan['task']['shard'];
  /** How many ran in each kind. */
  sandboxes: Partial<Record<SandboxName, number>>;
  /** Those that ran on this machine's Python in place of their image. */
  standIns: number;
  mutants: { tried: number; proved: number; paid: number };
  /** The tasks that had more mutants than `trials` left room for. */
  cut: number;
  trials: number;
}
