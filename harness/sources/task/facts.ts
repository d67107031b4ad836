// What a report on tasks holds. These types are public, and those of the evidence are not.

/** How a control differs from the solution. */
export interface Change {
  /** The name of the edit that made it. */
  edit: string;
  file?: string;
  /** Of an edit of JSON: the pointer, and the text there before and after. */
  field?: { pointer: string; was: string; now: string | null };
}

/** A file that the agent can read, and that holds the answer. */
export interface Leak {
  path: string;
  /** The deliverable that it equals, or the solution's script. */
  of: string;
  /** The task keeps the same content as its key, or calls it one, and the instruction does not point to it. */
  isKey: boolean;
}

type OfStep = { step: string | null };
type OfMutant = OfStep & Change & { repaired: string[] };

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
  shard: { index: number; count: number } | null;
  /** How many ran in each kind. */
  sandboxes: Record<string, number>;
  /** Those that ran on this machine's Python in place of their image. */
  standIns: number;
  mutants: { tried: number; proved: number; paid: number; paidProved: number };
  /** The tasks that had more mutants than `trials` left room for. */
  cut: number;
  trials: number;
}
