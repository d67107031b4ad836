import type { Endpoint, Model, ModelAddress, ModelSettings, Prices, StopReason } from '../../../recorder/types.js';
import type { Gate, Receipt } from '../../gate/types.js';

/** In the order in which they are called. */
export const ROLES = ['producer', 'challenger', 'critic', 'synthesizer'] as const;

export type Role = (typeof ROLES)[number];

export type DeliberationOutcome = 'answer' | 'clarify' | 'abstain' | 'escalate';

/** What each role said, or `null` if it gave no reply. */
export type Replies = Record<Role, string | null>;

/** The artifact: the pipeline's own account of a deliberation. */
export type DeliberationRecord = {
  format: 1;
  replies: Replies;
  /** Those that the critic listed. */
  caveats: string[];
  /** The synthesizer's outcome. It stands only if the gate delivers this record. */
  proposed: DeliberationOutcome;
  /** The final answer with its citations, the question to clarify, or the reason to abstain. */
  answer: string;
  /** The caveats that the synthesizer named as dropped. */
  dropped: { caveat: string; reason: string }[];
  truncatedCalls: Role[];
  /** Why the deliberation stopped before its last role had replied. */
  failure: string | null;
};

export type RecordedCall = {
  role: string | null;
  model: string;
  request: string;
  reply: string;
  stop: StopReason;
  tokens: { input: number; output: number } | null;
  /** In US dollars; `null` is unpriced. */
  cost: number | null;
};

export type Matter = {
  question: string;
  /** The passages, which are cited from `[1]`. */
  evidence: string[];
};

/** The context: what was asked, and the calls as the recorder saw them. */
export type DeliberationContext = Matter & { format: 1; calls: RecordedCall[] };

export interface Deliberation {
  format: 1;
  outcome: DeliberationOutcome;
  /** Why the outcome is `escalate`. */
  reason: string | null;
  /** `null` on `escalate`: what the gate refused is only on the record. */
  answer: string | null;
  truncatedCalls: Role[];
  /** In US dollars; `null` if any call is unpriced. */
  cost: number | null;
  record: DeliberationRecord;
  context: DeliberationContext;
  receipt: Receipt;
}

export interface DeliberateOptions extends Matter, ModelSettings {
  /** A model's address, its name at `endpoint`, or the model that a task is given. A replay needs none. */
  model?: ModelAddress | string | Model;
  /** Other models of the same endpoint, for single roles. */
  models?: Partial<Record<Role, string>>;
  endpoint?: Endpoint;
  /** A folder that an earlier deliberation wrote, to answer the calls from. */
  replay?: string;
  prices?: Prices;
  /** The output cap of each call. */
  maxTokens?: number;
  /** How long the endpoint may stay silent before a call is tried again. */
  timeoutMs?: number;
  /** A folder for the record, the context, the receipt and the recording. */
  out?: string;
  /** Signs the receipt. Ed25519, in PEM. */
  privateKey?: string;
  /** The gate that a task is given, or one of your own for `deliberationSpec()`. */
  gate?: Gate;
  signal?: AbortSignal;
}

/** A clause that can say what is wrong. It holds when it finds no problem. */
export type Problems = (record: DeliberationRecord, context: DeliberationContext) => string[];
