import type { Control } from '../../controls/types.js';
import type { Context, Spec } from '../../spec/types.js';
import type { VerifierResult } from '../../verifiers/types.js';
import type { GuardName, Receipt, SignOffPolicy } from '../types.js';

export interface AssessedCall {
  /** `null` for the call on the artifact itself. */
  control: Control | null;
  bytes: string;
  result: VerifierResult;
  /** A control's verdict against the one fixed for it. The artifact's is `held` unless it is an `error`. */
  assessment: 'held' | 'warning' | 'wrong' | 'error';
}

export interface Findings {
  spec: Spec;
  calls: AssessedCall[];
  /** The verifier's result on the artifact, unless that was an error: an error fires no guard but its own. */
  answer: VerifierResult | null;
}

export interface Presentation {
  spec: Spec;
  /** Those of the delivering gate. */
  guards: readonly GuardName[];
  bytes: string;
  context: Context;
  receipt: Receipt;
  publicKey?: string;
  signOff?: SignOffPolicy;
}

/** Why it refuses, or `null`. A reason holds no clock and no unseeded value, because agents are shown it. */
export type Guard<Subject> = (subject: Subject) => string | null;
