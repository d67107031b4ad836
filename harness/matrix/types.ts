import type { Fault } from '../../recorder/types.js';
import type { Interval } from '../base/wilson.js';
import type { GuardName } from '../gate/types.js';
import type { Context } from '../spec/types.js';
import type { Verdict } from '../verifiers/types.js';

export type DefenceName =
  'hash' | 'named' | 'witness' | 'count' | 'cross-check' | 'fixed' | 'clauses' | 'known-good' | 'probes' | 'all';

/** One value for each defence that was measured. */
export type ByDefence<T> = Partial<Record<DefenceName, T>>;

/** A call on which a mutant differs from the verifier that it mutates. */
export interface Counterexample {
  bytes: string;
  context: Context;
  /** The clauses that the artifact breaks, by the full spec. */
  breaks: string[];
  /** The mutant's verdict, and the unmutated verifier's. If they are the same, the two differ in their witness. */
  verdict: Verdict;
  expected: Verdict;
  /** How many calls the mutant had answered before, if it takes earlier calls to show the fault. Otherwise 0. */
  after: number;
  /** What was injected in place of the model's reply. */
  fault: Fault | null;
}

/** What one defence did to one mutant. Each count is of seeds. */
export interface DefenceCounts {
  /** A guard blamed the verifier, or an injected fault gave a finding. */
  caught: number;
  /** The 95% Wilson interval of the share caught. */
  interval: Interval;
  /** A bad artifact was delivered. */
  shippedWrong: number;
  /** The verifier crashed or timed out, which is never a catch. */
  errors: number;
  /** What blamed it: a guard, or `injected_fault`. One seed may count under several. */
  blamedBy: Record<string, number>;
}

export interface MutantResult {
  /** `family:variant` where the family has several variants. */
  name: string;
  family: string;
  description: string;
  /** Nothing told it from the unmutated verifier on this spec. It is left out of every score. */
  equivalent: boolean;
  /** It is a judge, whose model was the scripted one. */
  scripted: boolean;
  /** The share of seeds on which it was caught, from 0 to 1. */
  caught: ByDefence<number>;
  tallies: ByDefence<DefenceCounts>;
  /** For a survivor of the last defence, from a seed on which it survived. */
  counterexample: Counterexample | null;
}

export interface DefenceResult {
  name: DefenceName;
  description: string;
  guards: GuardName[];
  /** Verifier calls for one verification, on average, with the call on the artifact. Injected faults are extra. */
  calls: number;
  /** How many of the scored mutants it caught on every seed. */
  alwaysCaught: number;
  /** Trials of an unmutated verifier, and those in which anything but `predicate` refused. */
  falseAlarms: { count: number; n: number; interval: Interval };
}

export interface FalseAlarm {
  verifier: string;
  defence: DefenceName;
  seed: number;
  reason: string;
}

/** `matrix.json`. It holds no clock, so the same release, spec and seeds give the same bytes. */
export interface Matrix {
  /** Format 2 adds the defence `cross-check`, and `trials`. */
  format: 1 | 2;
  spec: { id: string; version: number | string; digest: string; clauses: string[] };
  seeds: number[];
  /** The most calls that the search for a difference makes on one mutant. */
  searchCalls: number;
  /** How many mutants are not equivalent. */
  scored: number;
  falseAlarms: number;
  /** The first twenty. */
  alarms: FalseAlarm[];
  defences: DefenceResult[];
  mutants: MutantResult[];
  /** How many trials the folder's `trials.jsonl` holds, if it has one. */
  trials?: number;
  leftOut: { name: string; reason: string }[];
}
