import type { VerifierResult } from './types.js';

export type ToHost = { type: 'call'; id: number; artifact: unknown; context: unknown; bytes: string };

export type FromHost =
  | { type: 'loaded' }
  | { type: 'result'; id: number; result: VerifierResult }
  /** The module did not load, or threw outside a call. Its process is of no more use. */
  | { type: 'broken'; reason: string };
