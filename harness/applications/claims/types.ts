import type { ModelAddress, ModelCall, Question } from '../../../recorder/types.js';
import type { Gate, Receipt } from '../../gate/types.js';

/** How far a claim may be from the trusted value, in its unit. Both limits are inclusive. */
export type ClaimLimits = { passWithin: number; reviewWithin: number };

/** One trusted figure. Its limits are those of its unit, unless it has its own. */
export type Reference = {
  entity: string;
  metric: string;
  period: string;
  value: number;
  unit: string;
} & Partial<ClaimLimits>;

/** The rows about an entity and a period that the sentence names, each with its limits. */
export type ClaimContext = { references: Required<Reference>[] };

export type ExtractorReply = Pick<ModelCall, 'reply' | 'status'>;

export interface Extractor {
  ask(question: Question): Promise<ExtractorReply>;
}

/** Why the model gave nothing to check. */
export type ExtractionError = {
  code: 'unreachable' | 'rate_limited' | 'provider_error' | 'cut_off' | 'refusal' | 'not_json' | 'several_claims';
  reason: string;
};

/** The artifact: a sentence, with what the model extracted from it. A field that it did not give is `null`. */
export type Claim = {
  sentence: string;
  error: ExtractionError | null;
  metric: string | null;
  entity: string | null;
  period: string | null;
  unit: string | null;
  /** Text if it could not be read as a number. */
  claimed_value: number | string | null;
};

export interface Decision {
  verdict: 'pass' | 'review' | 'fail';
  code:
    | ExtractionError['code']
    | 'within_limit'
    | 'drift'
    | 'beyond_limit'
    | 'missing_field'
    | 'not_a_number'
    | 'ambiguous_number'
    | `${'value' | 'entity' | 'period'}_not_in_sentence`
    | 'not_asserted'
    | 'no_reference'
    | 'conflicting_references'
    | 'gate_refused';
  reason: string;
  /** These two are `null` unless the claim got as far as being compared. */
  trusted: number | null;
  drift: number | null;
}

export interface CheckedClaim extends Decision {
  claim: string;
  claimed: number | null;
  /** What the receipt binds. */
  artifact: Claim;
  context: ClaimContext;
  receipt: Receipt;
}

export interface ClaimsReport {
  /** `inconclusive` if nothing was found, but the endpoint left some claim unread. */
  result: 'pass' | 'fail' | 'inconclusive';
  claims: CheckedClaim[];
}

export interface ClaimsOptions {
  /** One sentence each. */
  claims: readonly string[];
  references: readonly Reference[];
  /** By unit, in place of the defaults. */
  limits?: Record<string, Partial<ClaimLimits>>;
  model: Extractor | ModelAddress;
  /** The output cap of one extraction. */
  maxTokens?: number;
  /** An Ed25519 key in PEM that signs each receipt. */
  privateKey?: string;
  /** Your own gate on `claimSpec()`, in place of the built-in one and its key. */
  gate?: Gate;
  /** Called with each claim as soon as it is decided. It is awaited. */
  onClaim?: (claim: CheckedClaim, index: number) => unknown;
  signal?: AbortSignal;
}
