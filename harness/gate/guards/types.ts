import type { Assessment } from '../../controls/assess.js';
import type { Control, ControlKind } from '../../controls/types.js';
import type { Context, Spec } from '../../spec/types.js';
import type { VerifierResult } from '../../verifiers/types.js';
import type { GuardName, Receipt, SignOffPolicy } from '../types.js';

/**
 * One rule by which the gate refuses. Each method gives the reason why it refuses, or `null`. A reason holds no clock
 * and no unseeded value, because agents are shown it and a recorded run must replay.
 */
export interface Guard {
  /** Without this, a guard is on only where a list of guards names it. */
  on?: 'always' | 'by default';
  /** Its refusal shows a fault of the verifier, not of the artifact or the delivery. */
  blamesVerifier?: true;
  /** The kind of control that must be drawn for it. */
  controls?: ControlKind;
  /** A refusal made here is written on the receipt. */
  atVerification?(findings: Findings): string | null;
  /** A guard that lacks this depends on the receipt, so a gate refuses a receipt that was issued without it. */
  atDelivery?(presentation: Presentation): string | null;
}

export interface AssessedCall {
  /** `null` for the call on the artifact itself. */
  control: Control | null;
  bytes: string;
  result: VerifierResult;
  /** A control's verdict against the one fixed for it. The artifact's is `held` unless it is an `error`. */
  assessment: Assessment;
  /** It is a known-bad that was rejected together with what it was made from, which shows nothing. */
  unproved?: boolean;
}

/** An artifact under a spec. */
export interface Subject {
  spec: Spec;
  bytes: string;
  context: Context;
  /** For a replay. A stored spec has no code, so a trace records which of its function clauses were broken. */
  brokenFunctions?: readonly string[];
}

export interface Findings extends Subject {
  calls: AssessedCall[];
  /** The verifier's result on the artifact, unless that was an error: an error fires no guard but its own. */
  answer: VerifierResult | null;
}

export interface Presentation extends Subject {
  /** Those of the delivering gate. */
  guards: readonly GuardName[];
  /** The guards that must have been on when the receipt was issued. */
  demanded: readonly GuardName[];
  receipt: Receipt;
  publicKey?: string;
  signOff?: SignOffPolicy;
}
