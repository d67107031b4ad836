import type { Plan, RunId } from '../../../ledger/types.js';
import type { Wire } from '../../../recorder/types.js';
import type { ErrorCode } from '../../base/error.js';

/** Posted by `run` while it wants work done. Its id names the queue that holds its jobs. It has no place for an endpoint. */
export interface GridNotice {
  plan: Plan;
  timeoutMs: number;
  /** Model calls a minute, over all workers. */
  rate?: number;
}

/** Posted by a worker while it lives. */
export interface WorkerNotice {
  /** The model behind its endpoint, and the wire formats that this speaks. */
  serves?: { model: string; wires: Wire[] };
  concurrency: number;
  /** For each grid that it has weighed: why it refuses, or `null` if it takes part. */
  refusals: Record<string, string | null>;
}

export interface Job {
  run: RunId;
  attempt: number;
}

export interface Reply {
  worker: string;
  /** The text of the trace's file. An attempt that could not start has none. */
  trace?: string;
  fatal?: { code: ErrorCode; message: string };
}
