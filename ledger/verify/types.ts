import type { Result } from '../../harness/findings/finding.js';
import type { Ledger } from '../figures/types.js';

/** Something in the evidence that does not hold, with as much of its place as is known. */
export interface Problem {
  cell?: string;
  run?: string;
  message: string;
}

export interface VerifyOptions {
  /** Read this cell's traces alone. */
  cell?: string;
  /** An Ed25519 public key in PEM, by whose holder the ledger must be signed. */
  publicKey?: string;
  /** Write the ledger again if its figures are out of date. It is never done while a trace or the plan is in doubt. */
  rewrite?: boolean;
}

export interface Verification {
  /** `inconclusive` is a folder that lacks runs and says so, or a ledger that older rules derived differently. */
  result: Result;
  findings: Problem[];
  /** What a reader should know, though nothing is wrong. */
  notes: string[];
  /** As derived just now, of the cells that were read. */
  ledger: Ledger;
}
