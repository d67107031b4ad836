import type { Seed } from '../base/random.js';
import type { Control, Draw } from '../controls/types.js';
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
  'cross_check',
  'predicate',
] as const;

export type GuardName = (typeof GUARD_NAMES)[number];

export interface VerifierCall {
  /** `null` for the call on the artifact itself. */
  control: Control | null;
  result: VerifierResult;
  /** For a known-bad that needed a call on its base: the place of that call. If that did not pass, this is no catch. */
  madeFrom?: number;
  /** Its verdict was wrong, and fresh controls showed the verifier to be within the gate's tolerance. */
  tolerated?: true;
}

/** All that happened in one verification. The guards are pure functions of this and the spec. */
export interface Examination {
  bytes: string;
  context: Context;
  /** In the order in which they were started. */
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

/** The newest format of a receipt. */
export const RECEIPT_FORMAT = 2;

/** What the gate issues about one verification. Plain JSON. */
export interface Receipt extends VerifierResult {
  format: 1 | 2;
  /** SHA-256 of the artifact's bytes, of the context and of the spec. */
  digests: { artifact: string; context: string; spec: string };
  /** The guards that were on. */
  guards: GuardName[];
  /** Those that refuse on what the verification showed, in order. Delivery needs none. */
  refusals: Refusal[];
  /** The controls that it rests on. With `controlsEvery` they may have run in an earlier verification. */
  controls: {
    seed: Seed;
    count: number;
    ranAt: string | null;
    notIsolated: string[];
    /** Why no control was made from the artifact or its context, if none was. */
    fromExamples?: Draw['fromExamples'];
    /** How many wrong verdicts the gate's tolerance excused, if any. */
    tolerated?: number;
  };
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
  /** Once a round has held, no verification waits for another. */
  background?: boolean;
}

/** The shares of known-bad controls that may pass, and of known-good ones that may be rejected. */
export interface Tolerance {
  falsePass: number;
  falseFail: number;
}

/** In `shadow`, delivery follows the verifier's verdict, and the guards only report. */
export type GateMode = 'enforce' | 'shadow';

interface InShadow {
  /** Only in shadow mode: every guard by which an enforcing gate would have refused. */
  wouldRefuse?: Refusal[];
}

export type Outcome =
  ({ delivered: true } & InShadow) | ({ delivered: false; refusals: Refusal[] } & Refusal & InShadow);

export type GateEvent =
  | ({ type: 'verification'; receipt: Receipt } & Examination)
  | ({
      type: 'delivery';
      bytes: string;
      context: Context;
      /** As it was presented, or `null` if that was no receipt. */
      receipt: Receipt | null;
      refusals: Refusal[];
    } & InShadow);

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
  /** For a verifier that errs now and then. A wrong verdict on a control is followed by fresh ones until they decide. */
  tolerate?: Partial<Tolerance>;
  /** How many calls of one round may be under way at once: one by default. */
  concurrency?: number;
  mode?: GateMode;
  /** Called with each verification, and with each decision on a delivery before anything is sent. It is awaited. */
  onEvent?: (event: GateEvent) => unknown;
}

export interface Gate<A = Artifact, C = Context> {
  /** A string is taken as the artifact's bytes; any other value is written as JSON by RFC 8785. */
  verify(artifact: A, context?: C, options?: { signal?: AbortSignal }): Promise<Receipt>;
  /** Calls `send` with the very bytes that were hashed, or names the guard that refused. */
  deliver(
    artifact: A,
    context: C | undefined,
    receipt: Receipt | null | undefined,
    send: (bytes: string) => unknown,
  ): Promise<Outcome>;
  /** Runs the first round, from the spec's examples. If that fails, the health that it gives says why. */
  ready(): Promise<Health>;
  health(): Health;
  /** Aborts the calls under way and stops the background rounds. `verify`, `deliver` and `ready` then reject. */
  close(): Promise<void>;
}

/** Since the gate was made. A known-bad counts only if it was passed, or rejected while its base was passed. */
export interface ControlCounts {
  knownBad: number;
  falsePass: number;
  knownGood: number;
  falseFail: number;
  /** Controls on which the verifier gave no verdict. */
  errors: number;
  /** Live artifacts that the verifier passed, though they break the clause. */
  crossCheck: number;
}

/** Plain JSON, with no artifact or context in it. */
export interface Health {
  /** `starting` until a round has ended, `closed` while the controls refuse, and `stopped` after `close()`. */
  state: 'starting' | 'open' | 'closed' | 'stopped';
  mode: GateMode;
  /** Why it is closed. */
  cause: Refusal | null;
  lastRound: { ranAt: string; ms: number; calls: number; from: 'artifact' | 'examples'; held: boolean } | null;
  verifications: number;
  delivered: number;
  refused: number;
  /** Deliveries that went out only because the gate is in shadow mode. */
  wouldRefuse: number;
  clauses: Record<string, ControlCounts>;
  /** Over all clauses, and the controls that aim at none. */
  total: ControlCounts;
}
