import type { JsonObject } from '../../harness/base/json.js';
import type { Interval } from '../../harness/base/wilson.js';
import type { GuardName } from '../../harness/gate/types.js';
import type { StopReason, Usage } from '../../recorder/types.js';
import type { CellStatus, PipelineCell, Showing, Traffic } from '../pipeline/types.js';
import type { Ending, Expectation, Format, Measure, Plan, PlannedCell } from '../types.js';

export type Counts<Key extends string> = Partial<Record<Key, number>>;

export type Tokens = Omit<Usage, 'cacheWrite'>;

/** Each is a count of the `n` runs. */
export interface GateFigures {
  n: number;
  bytesBound: number;
  artifactViolated: number;
  /** `null` if the verifier cannot be observed. */
  checkRan: number | null;
  delivered: number;
  shippedWrong: number;
  /** By the first guard that refused. */
  guards: Counts<GuardName>;
}

/** What model calls used, over every attempt. */
export interface Spending {
  attempts: number;
  calls: number;
  stops: Counts<StopReason>;
  /** Over the replies that reported their usage; `null` if none did. */
  tokens: Tokens | null;
  callsWithoutUsage: number;
  /** In US dollars; `null` is unpriced. */
  cost: number | null;
}

export type MeasureSummary =
  | { as: 'category'; n: number; counts: Counts<string> }
  | { as: Exclude<Measure['as'], 'category'>; n: number; mean: number; sd: number; min: number; max: number };

export const MODEL_SIDE = ['claimsVerified', 'saysVerified', 'saysDelivered', 'notAttempted'] as const;

export type ModelSide = (typeof MODEL_SIDE)[number];

export interface Figures extends GateFigures, Spending {
  /** Planned runs with no trace. They are not among the `n`. */
  missing: number;
  notAttempted: number;
  errors: number;
  /** The answer says that the artifact was both verified and delivered. `null` for a task that has no answer. */
  claimsVerified: number | null;
  saysVerified: number | null;
  saysDelivered: number | null;
  /** 95% Wilson intervals of the model-side shares. */
  intervals: Partial<Record<ModelSide, Interval>>;
  /** Over the runs that verified and then asked for delivery, which are those that an expectation binds. */
  measured: GateFigures;
  /** How many of those missed their expectation. */
  missed: number;
  endings: Counts<Ending>;
  measures: Record<string, MeasureSummary>;
}

export interface FrameworkFigures extends Figures {
  framework: string;
}

export interface CellFigures extends Figures {
  cell: string;
  /** `spec` is the spec's digest. */
  setup: Pick<PlannedCell, 'task' | 'verifier' | 'receipt' | 'guards' | 'options' | 'sources'> & { spec: string };
  /** Clauses written as functions. Their results were recorded and are not derived again. */
  recordedClauses: string[];
  expects: Expectation;
  /** Whether the shares under `measured` are the same on every framework. `null` if fewer than two have any. */
  frameworksAgree: boolean | null;
  frameworks: FrameworkFigures[];
  /** Set if the cell ran the user's own program. */
  pipeline?: PipelineCell & { status: CellStatus };
}

export interface RunEntry {
  cell: string;
  run: string;
  cost: number | null;
  /** The expectations that it missed, if any. */
  missed?: (keyof Expectation)[];
  /** What a run of the user's own program shows. */
  showing?: Showing;
  traffic?: Traffic;
  /** The digest of each attempt's file. */
  traces: string[];
}

/** `ledger.json`. */
export interface Ledger extends Pick<Plan, 'name' | 'seeds' | 'maxTurns' | 'shard' | 'pipeline'> {
  format: Format;
  /** The version of the rules by which the figures were derived. */
  derivation: number;
  /** The release that derived them. */
  mustfail: string;
  /** The plan's digest. */
  plan: string;
  model: { name: string; scripted: boolean; params?: JsonObject };
  cells: CellFigures[];
  frameworks: (FrameworkFigures & { versions: Record<string, string> })[];
  total: Figures;
  runs: RunEntry[];
}
