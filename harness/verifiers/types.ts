import type { Artifact, CheckName, Context, Violation } from '../spec/types.js';

/** Only `pass` lets an artifact through. */
export type Verdict = 'pass' | 'fail' | 'review' | 'error';

/** All of it is the verifier's own claim. */
export interface VerifierResult {
  verdict: Verdict;
  violations?: Violation[];
  check?: CheckName;
  assertions?: number;
  /** Why, in words. An `error` has one. */
  reason?: string;
  /** Of an answer that was not understood: the verdict mode in which it would have been. */
  readableAs?: VerdictMode;
  /** The number that it gave in place of a verdict. With no pass mark, that is an `error`. */
  score?: number;
  /** The text that it gave in place of a verdict, if that is a number or chooses between two answers. */
  said?: string;
  /** The `pass` that came with a score, as in promptfoo's results. */
  passed?: boolean;
}

export type VerifierAnswer = boolean | Verdict | VerifierResult;

export interface CallDetails {
  /** The artifact as it would be delivered. */
  bytes: string;
  /** Aborts when the call's time is up, or its answer is no longer wanted. */
  signal: AbortSignal;
  /** What a function in another process is called with, in place of the artifact and its context. */
  arguments?: unknown[];
}

/** The check under test. It is called on artifacts that are never delivered, so it must have no side effects. */
export type Verifier<A = Artifact, C = Context> = (
  artifact: A,
  context: C,
  call: CallDetails,
) => VerifierAnswer | Promise<VerifierAnswer>;

/** A verifier that may give a score. `passingAt` makes a verdict of that, and a data set's audit needs none. */
export type Grader<A = Artifact, C = Context> = (
  artifact: A,
  context: C,
  call: CallDetails,
) => GraderAnswer | Promise<GraderAnswer>;

export type GraderAnswer = VerifierAnswer | number | 'a' | 'b' | 'tie' | { score: number | boolean | null };

/**
 * How a verifier gives its verdict: as the `value` that it returns or prints, by its `exit` code, by the fact that it
 * `throws`, or in the field of its value that a JSON pointer names.
 */
export type VerdictMode = 'value' | 'exit' | 'throws' | `/${string}`;

export interface ProcessOptions {
  verdict?: VerdictMode;
  /** The least score that is a pass. */
  passAt?: number;
  /** Added to this process's own variables. */
  env?: Record<string, string>;
  cwd?: string;
}

/** A verifier that lives in a process of its own. */
export type ModuleVerifier = Verifier<unknown, unknown> & {
  /** Resolves once the module has loaded, or says why it cannot. Loading does not count against a call's time. */
  ready(): Promise<void>;
  /** Ends the process. A later call starts another. */
  close(): Promise<void>;
};
