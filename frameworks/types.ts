import type { JsonObject } from '../harness/base/json.js';
import type { ToolDescription, Wire } from '../recorder/types.js';

/** All that an adapter is told about a run. */
export interface AgentJob {
  prompt: string;
  tools: ToolDescription[];
  model: string;
  /** The format to speak. It matters only to a framework that has `otherWires`. */
  wire?: Wire;
  /** The recorder, in the form that an SDK of the adapter's wire format takes. */
  baseUrl: string;
  /** Goes where the SDK wants an API key. */
  token: string;
  /** The most model calls that the agent may make. */
  maxTurns: number;
}

/** Runs a tool in the harness. It rejects if the tool threw; the model must then be shown the message. */
export type CallTool = (name: string, args: JsonObject) => Promise<string>;

/** How a job ended. `worker_died` is a failure of the infrastructure, and `error` the framework's own exception. */
export type AgentResult =
  | { ending: 'answered'; answer: string }
  | { ending: 'turn_limit' }
  | { ending: 'timeout' }
  | { ending: 'error' | 'worker_died'; message: string };

/** A framework as the harness knows it, without having loaded it. */
export interface FrameworkEntry {
  name: string;
  /** The format that it speaks in this grid. */
  wire: Wire;
  /** All that it can speak. */
  wires: Wire[];
  /** The installed version of each of its packages, or `null` if any is missing. */
  versions: Record<string, string> | null;
  /** The command that installs what is missing. */
  install: string;
  /** The adapter's file. */
  file: string;
  /** The program and arguments that start its worker. */
  command: string[];
}

/** Worker processes, kept warm across jobs and replaced when they die. */
export interface WorkerPool {
  /** Starts a framework's worker and resolves when it has loaded. */
  warm(framework: FrameworkEntry): Promise<void>;
  /** The time-out starts when the worker has loaded. Aborting ends the job as a time-out does. */
  run(
    framework: FrameworkEntry,
    job: AgentJob,
    callTool: CallTool,
    limits: { timeoutMs: number; signal?: AbortSignal },
  ): Promise<AgentResult>;
  /** Ends one framework's workers, or all of them. */
  close(framework?: FrameworkEntry): Promise<void>;
}
