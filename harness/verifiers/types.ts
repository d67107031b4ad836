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
}

export type VerifierAnswer = boolean | Verdict | VerifierResult;

export interface CallDetails {
  /** The artifact as it would be delivered. */
  bytes: string;
  /** Aborts when the call's time is up. */
  signal: AbortSignal;
}

/** The check under test. It is called on artifacts that are never delivered, so it must have no side effects. */
export type Verifier<A = Artifact, C = Context> = (
  artifact: A,
  context: C,
  call: CallDetails,
) => VerifierAnswer | Promise<VerifierAnswer>;
