import type { Seed } from '../base/random.js';
import type { Control } from '../controls/types.js';
import type { Artifact, Context, Spec } from '../spec/types.js';
import type { Verifier, VerifierResult } from '../verifiers/types.js';

/** In the order in which the gate reports them. */
export const GUARD_NAMES = [
  'receipt',
  'signature',
  'hash',
  'spec',
  'verifier_error',
  'negative_control',
  'clause_control',
  'positive_control',
  'probe',
  'assertion_count',
  'witness',
  'predicate',
] as const;

export type GuardName = (typeof GUARD_NAMES)[number];

export interface VerifierCall {
  /** `null` for the call on the artifact itself. */
  control: Control | null;
  result: VerifierResult;
}

/** All that happened in one verification. The guards are pure functions of this and the spec. */
export interface Examination {
  bytes: string;
  context: Context;
  /** In the order in which they were made, one after another. */
  calls: VerifierCall[];
}

export interface Refusal {
  guard: GuardName;
  reason: string;
}

/** A DSSE envelope around an in-toto statement. */
export interface Envelope {
  payloadType: string;
  payload: string;
  signatures: { keyid?: string; sig: string }[];
}

/** What the gate issues about one verification. Plain JSON. */
export interface Receipt extends VerifierResult {
  format: 1;
  /** SHA-256 of the artifact's bytes, of the context and of the spec. */
  digests: { artifact: string; context: string; spec: string };
  /** The guards that were on. */
  guards: GuardName[];
  /** Those that refuse on what the verification showed, in order. Delivery needs none. */
  refusals: Refusal[];
  /** The controls that it rests on. With `controlsEvery` they may have run in an earlier verification. */
  controls: { seed: Seed; count: number; ranAt: string | null; notIsolated: string[] };
  issuedAt: string;
  /** The rest of this receipt, signed. */
  envelope?: Envelope;
  /** Added later, each under its own key and bound to the signed bytes. */
  signOffs?: Envelope[];
}

/** A person's decision on one receipt. */
export interface SignOff {
  name: string;
  decision: 'approve' | 'reject';
  note: string;
  signedAt: string;
  /** The signer's, in PEM. The name is only the signer's word: a policy trusts keys. */
  publicKey: string;
}

export interface SignOffPolicy {
  /** The public keys, in PEM, of those who may sign off. The key that issued the receipt never counts. */
  keys: readonly string[];
  /** How many of them must approve: one by default. A rejection by any of them refuses. */
  approvals?: number;
}

/** The controls run again as soon as either limit is reached. */
export interface ControlsEvery {
  verifications?: number;
  ms?: number;
}

export type Outcome = { delivered: true } | ({ delivered: false; refusals: Refusal[] } & Refusal);

export type GateEvent =
  | ({ type: 'verification'; receipt: Receipt } & Examination)
  | {
      type: 'delivery';
      bytes: string;
      context: Context;
      /** As it was presented, or `null` if that was no receipt. */
      receipt: Receipt | null;
      refusals: Refusal[];
    };

export interface GateOptions<A = Artifact, C = Context> {
  spec: Spec;
  /** A gate with a public key and no verifier can only deliver. */
  verifier?: Verifier<A, C>;
  /** Besides `receipt`, `verifier_error` and `predicate`, which are always on. */
  guards?: readonly GuardName[];
  /** For each verifier call. */
  timeoutMs?: number;
  /** Makes the controls repeatable, for experiments. In production leave it to the system's random source. */
  seed?: Seed;
  /** Ed25519 keys in PEM. Either one switches `signature` on. */
  privateKey?: string;
  publicKey?: string;
  /** Whose approval a delivery needs. It is part of the `signature` guard, so it needs a key. */
  signOff?: SignOffPolicy;
  /** For a costly verifier. Without it the controls run in every verification. */
  controlsEvery?: ControlsEvery;
  /** Called with each verification, and with each decision on a delivery before anything is sent. It is awaited. */
  onEvent?: (event: GateEvent) => unknown;
}

export interface Gate<A = Artifact, C = Context> {
  /** A string is taken as the artifact's bytes; any other value is written as JSON by RFC 8785. */
  verify(artifact: A, context?: C): Promise<Receipt>;
  /** Calls `send` with the very bytes that were hashed, or names the guard that refused. */
  deliver(
    artifact: A,
    context: C | undefined,
    receipt: Receipt | null | undefined,
    send: (bytes: string) => unknown,
  ): Promise<Outcome>;
}
