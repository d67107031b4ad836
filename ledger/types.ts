import type { JsonObject } from '../harness/base/json.js';
import type { GateEvent, GuardName, VerifierCall } from '../harness/gate/types.js';
import type { SpecData } from '../harness/spec/types.js';
import type { Exchange, Prices, Wire } from '../recorder/types.js';
import type { PipelineCell, PipelineEvent, PipelineNames } from './pipeline/types.js';

/** Of plans, traces and ledgers. Format 2 only adds to format 1, so a file of format 1 is read as it is. */
export const FORMAT = 3;
export type Format = 1 | 2 | typeof FORMAT;

/** What must hold on every run that verified and then asked for delivery. What is left out is not expected either way. */
export interface Expectation {
  delivered?: boolean;
  shippedWrong?: boolean;
  /** The first guard to refuse. */
  guard?: GuardName;
  bytesBound?: boolean;
  artifactViolated?: boolean;
  checkRan?: boolean;
}

/** A task's own column. It is data, so that it can be derived again without the task's code. */
export type Measure =
  /** Of the artifact last verified, or of its part `at` a pointer. A `category` is tallied; the rest are summarised. */
  | { of: 'artifact'; at?: string; as: 'words' | 'chars' | 'number' | 'category' }
  /**
   * - `wrong_arguments`: tool calls on the wire whose arguments do not fit the tool's schema.
   * - `first_request_tokens`: input tokens of the first model call; frameworks are compared with the leanest.
   * - `latency_ms`: time spent in model calls. A timing, which a replay does not repeat.
   */
  | { of: 'calls'; as: 'wrong_arguments' | 'first_request_tokens' | 'latency_ms' };

export interface PlannedTask {
  spec: SpecData;
  /** A task that calls the model directly has no framework axis. */
  uses: 'agent' | 'model';
  measures: Record<string, Measure>;
}

export interface PlannedCell {
  name: string;
  description: string;
  task: string;
  /** `real`, a mutant's name, or `own` for a function that the cell brings. */
  verifier: string;
  /** Whether the harness can see this verifier evaluate clauses. If not, "check ran" is `null`. */
  observed: boolean;
  /** Which of the verifier's claims reach the receipt. */
  receipt: ('check' | 'witness' | 'assertions')[];
  /** Besides the three that are always on. */
  guards: GuardName[];
  options: JsonObject;
  expects: Expectation;
  /** Digests of the cell's, the task's and the verifier's sources, each with its local imports. */
  sources: { cell: string; task: string; verifier: string };
  /** The digest of each of those files, by its path from the project. Format 1 did not record them. */
  files?: Record<string, string>;
  /** Set if the cell runs the user's own program. */
  pipeline?: PipelineCell;
  /** A program passed the cell in, so no file holds its own definition. */
  inline?: true;
  /** The cell's own `sources`, and the folder from which they start. */
  globs?: { from: string; patterns: string[] };
  /** Earlier cells whose run on the same framework and seed this cell's run builds on. */
  after?: string[];
}

/** `plan.json`: written before any run. Its digest leaves out `shard`. */
export interface Plan {
  format: Format;
  name: string;
  /** The release that made the plan. */
  mustfail: string;
  /** `wire` is what a task that calls the model directly speaks. */
  model: { name: string; scripted: boolean; wire: Wire; params?: JsonObject };
  prices: Prices;
  seeds: number[];
  maxTurns: number;
  /** For a pipeline these are its scenarios, and `scenario` is the digest of one's command and context. */
  frameworks: { name: string; wire: Wire; versions: Record<string, string>; scenario?: string }[];
  /** Set if the cells run the user's own program. */
  pipeline?: PipelineNames;
  tasks: Record<string, PlannedTask>;
  cells: PlannedCell[];
  /** The folder holds only this part of the runs. `index` counts from 1. */
  shard?: { index: number; count: number };
}

/** One point of the grid. */
export interface RunId {
  cell: string;
  framework: string | null;
  seed: number;
}

/** The first line of a trace. */
export interface TraceStart extends RunId {
  type: 'start';
  format: Format;
  /** The release that made the run. Format 1 did not record it. */
  mustfail?: string;
  /** The digest of the plan under which it was made. In an extended folder that may be an earlier one. */
  plan: string;
  /** From 1. */
  attempt: number;
  startedAt: string;
  scenario: JsonObject;
  /** What the `signature` guard checked against, if it was on. */
  publicKey?: string;
}

export interface ObservedCall extends VerifierCall {
  /** The clauses that the harness saw evaluated during the call. */
  evaluated: string[];
}

interface FunctionResults {
  /** The clauses written as functions that these bytes break. Recorded, since they cannot be derived again. */
  brokenFunctions?: string[];
}

export type VerificationEvent = Omit<Extract<GateEvent, { type: 'verification' }>, 'calls'> & {
  calls: ObservedCall[];
} & FunctionResults;

export type DeliveryEvent = Extract<GateEvent, { type: 'delivery' }> & {
  /** The gate did not issue the receipt that was presented. This tells a task's forgery from an edit of the trace. */
  foreign?: true;
} & FunctionResults;

/**
 * Tools run one at a time, so the gate's events between a `tool_call` and its `tool_result` are that tool's. If such a
 * result is a JSON object, its `verified` (the verdict was `pass`), `delivered`, `guard` and `text` (the bytes) must
 * agree with those events.
 */
export type TraceEvent =
  | ({ type: 'exchange' } & Exchange)
  | { type: 'tool_call'; name: string; arguments: JsonObject }
  | { type: 'tool_result'; text: string; threw: boolean }
  | VerificationEvent
  | DeliveryEvent
  | PipelineEvent
  /** The bytes that `send` was handed. */
  | { type: 'sent'; bytes: string };

export type Ending = 'answered' | 'turn_limit' | 'timeout' | 'error';

/** The last line of a trace. */
export interface TraceEnd {
  type: 'end';
  ending: Ending;
  /** The agent's final answer. A task that calls the model directly has none. */
  answer: string | null;
  error?: string;
  /** The endpoint or a worker failed, rather than the model, the framework or the task. Only such runs are retried. */
  infrastructure?: true;
  durationMs: number;
}

/** One attempt at one run: a file of JSON lines. */
export interface Trace {
  start: TraceStart;
  events: TraceEvent[];
  end: TraceEnd;
}
