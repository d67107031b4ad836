// What every command has to say, as data: an audit, a suite, a pipeline, a grid and the matrix.

import type { Extent } from './extent.js';

export type Result = 'pass' | 'fail' | 'inconclusive';

/** A finding outranks what could not be measured. */
export function worstOf(results: readonly Result[]): Result {
  return (['fail', 'inconclusive'] as const).find((result) => results.includes(result)) ?? 'pass';
}

/** A finding fails a command, what is `unmeasured` makes it inconclusive, and the others change no result. */
export type Severity = 'finding' | 'unmeasured' | 'warning' | 'accepted';

/** A finding before it has its words. Each kind adds its own facts, such as a counterexample. */
export interface Observation {
  /** The same for the same fault, whatever the seed or the wording. */
  id: string;
  kind: string;
  severity: Severity;
  /** How far the fault goes. A baseline accepts it that far and no further. */
  extent?: Extent;
  /** Findings with the same cause keep their ids, and are shown as one entry that the first of them leads. */
  cause?: string;
  /** Of an accepted one: the reason that the baseline gives. */
  reason?: string;
  /** The baseline has its id, but it goes further than that entry, in the ways that `beyond` tells. */
  grown?: true;
  beyond?: string[];
}

export interface Finding extends Observation {
  summary: string;
  /** The likely fault or the mend, in plain words. It may be empty. */
  fault: string;
}

export interface Report<One extends Observation = Finding> {
  result: Result;
  findings: One[];
  /** The warnings, and then what could not be measured. */
  notes: One[];
  /** The findings that a baseline accepts. They are not in `findings`. */
  accepted: One[];
  /** The ids in the baseline that were looked for and not found again. */
  gone: string[];
}

export function resultOf(observations: readonly Pick<Observation, 'severity'>[]): Result {
  const has = (severity: Severity): boolean => observations.some((one) => one.severity === severity);
  return has('finding') ? 'fail' : has('unmeasured') ? 'inconclusive' : 'pass';
}

export function everythingIn<One extends Observation>({ findings, accepted, notes }: Report<One>): One[] {
  return [...findings, ...accepted, ...notes];
}
