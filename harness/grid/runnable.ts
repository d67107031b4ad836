import type { AgentResult, FrameworkEntry, WorkerPool } from '../../frameworks/types.js';
import type { Plan, PlannedCell, PlannedTask, RunId, Trace, TraceEvent, TraceStart } from '../../ledger/types.js';
import type { Channel, ChannelOptions, Script } from '../../recorder/types.js';
import { artifactOf } from '../spec/bytes.js';
import type { Context, Spec } from '../spec/types.js';

/**
 * A cell as the engine sees it: its part of the plan, and how one of its runs is performed. Planning, resuming,
 * scheduling, shards, the queue and replay know no more of a cell than this.
 */
export interface RunnableCell {
  planned: PlannedCell;
  task: PlannedTask;
  /** How the scripted model answers its runs. */
  script: Script;
  /** It throws only if the run cannot start, which stops the grid. What goes wrong later is the run's result. */
  perform(stage: Stage): Promise<Performed>;
}

/** What the engine lends to one attempt at one run. */
export interface Stage {
  plan: Plan;
  run: RunId;
  /** As the folder's plan has it. */
  cell: PlannedCell;
  /** Absent for a run that uses none. */
  framework: FrameworkEntry | undefined;
  /** The last attempts of the runs that the cell's `after` names, in that order. */
  basis: Trace[];
  /** In a replay, the attempt that is being made again. */
  recorded?: Trace;
  pool: WorkerPool;
  timeoutMs: number;
  /** Adds to the trace. It throws once the attempt is over, as does `checkLive`. */
  record(event: TraceEvent): void;
  checkLive(): void;
  /**
   * Opens the run's one way to the model, whose exchanges go into the trace. `adapt` may change who answers, which is
   * the script, the recording or else the endpoint.
   */
  openChannel(adapt?: (upstream: ChannelOptions) => ChannelOptions): Channel;
  /** Runs the steps under the run's time-out. The signal tells them that it has passed, or that the grid has stopped. */
  withinTime(steps: (signal: AbortSignal) => Promise<StepsResult>): Promise<StepsResult>;
}

/** A task that calls the model directly ends with no answer. */
export type StepsResult = AgentResult | { ending: 'answered'; answer: null };

/** The result, and what the first line of the trace says of the run. */
export interface Performed extends Pick<TraceStart, 'scenario' | 'publicKey'> {
  result: StepsResult;
}

/** Clauses written as functions cannot be evaluated again from a trace, so it records which of them the bytes break. */
export function functionResults(spec: Spec, bytes: string, context: Context): { brokenFunctions?: string[] } {
  const functions = spec.clauses.filter(({ data }) => data.kind === 'function');
  if (functions.length === 0) return {};
  const artifact = artifactOf(spec, bytes);
  return { brokenFunctions: functions.filter((clause) => clause.check(artifact, context)).map(({ id }) => id) };
}
