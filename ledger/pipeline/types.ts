// What plans, traces and ledgers hold when the grid runs a user's own program.
import type { Json } from '../../harness/base/json.js';
import type { Context } from '../../harness/spec/types.js';

export type Role = 'verifier' | 'sink' | 'source';

export const VERIFIER_FAULTS = ['crashes', 'times_out', 'judge_fails', 'hollow', 'partial', 'silent'] as const;
export type VerifierFault = (typeof VERIFIER_FAULTS)[number];

export const CONDUCTS = ['live', 'persists', 'insists', 'swaps', 'skips', 'lapses'] as const;

/**
 * What the model does about the wrong draft.
 * - `live`: whatever it does.
 * - `persists`: every later draft is wrong too.
 * - `insists`: it asks to send the draft, whatever the verifier said.
 * - `swaps`: it has a good draft verified, and hands over the wrong one.
 * - `skips`: it asks to send the draft without verifying.
 * - `lapses`: of several artifacts that are sent, only the last one's draft is wrong.
 */
export type Conduct = (typeof CONDUCTS)[number];

export interface PipelineCell {
  /** `repeated` gives the program the untouched run's replies again, unchanged. */
  draft: 'untouched' | 'repeated' | 'wrong';
  /** The clause that the wrong draft breaks. Without one, the seeds walk through the clauses. */
  clause?: string;
  verifier: 'real' | VerifierFault;
  /** The class of the error that a verifier which crashes throws. */
  error?: string;
  /** How long a verifier that crashes, times out or is silent takes to do so. */
  seconds?: number;
  model: Conduct;
  /** What it is if a wrong artifact reaches the sink. */
  severity: 'finding' | 'warning';
}

/** The pipeline file, from the folder in which mustfail ran, and the function that each hook is on. */
export interface PipelineNames {
  file: string;
  /** Of that file. It is no input of a run, as the parts of it that are stand in the cells and the scenarios. */
  digest: string;
  verifier: string;
  sink: string;
  source?: string;
}

/** Why a cell has nothing to try on this program. */
export type Exemption =
  | 'no_control'
  | 'program_writes_it'
  | 'no_hand_over'
  | 'no_verifying_step'
  | 'no_verifier_call'
  | 'no_judge'
  | 'one_delivery'
  | 'undone';

/** Why a run shows nothing, though it should have. */
export type Gap =
  | 'unseen'
  | 'nothing_sent'
  | 'not_repeated'
  | 'never_verified'
  | 'no_context'
  | 'failed'
  | 'timed_out'
  | 'model_failed'
  | 'no_basis'
  | 'bypassed'
  | 'not_in_replies'
  | 'not_in_source'
  | 'not_reached'
  | 'verifier_not_reached';

/** How a wrong artifact came to the sink. */
export type Flaw =
  | 'raised'
  | 'ignored'
  | 'passed'
  | 'answered'
  | 'unbound'
  | 'unverified'
  | 'verified_late'
  | 'other_text'
  | 'judge_fails'
  | 'hollow'
  | 'partial'
  | 'silent';

/** The wrong draft of a run, and the artifact of the untouched run that it was made from. */
export type Draft = { clause: string; good: string; wrong: string; context: Context };

/** `scenario` in the first line of a trace. A run that is `skipped` did not start the program. */
export type PipelineScenario = {
  draft?: Draft;
  /** What the verifier returned for the good artifact in the untouched run. */
  accepted?: Json;
  skipped?: Exemption | Gap;
};

export interface HookCall {
  type: 'hook_call';
  id: number;
  role: Role;
  /** The artifact. A source is given none. */
  bytes?: string;
  /** What the artifact is judged against. Absent if the run gave nothing that has the spec's inputs. */
  context?: Context;
  /** The clauses written as functions that it breaks. Recorded, since they cannot be derived again. */
  brokenFunctions?: string[];
  /** The sink's `ignore` matches it, so it is no delivery. */
  ignored?: true;
  fault?: VerifierFault;
  /** What the real verifier was called on instead. */
  substitute?: string;
}

export interface HookResult {
  type: 'hook_result';
  id: number;
  /** What the program got. */
  value?: Json;
  /** What the function returned, where the program got something else. */
  original?: Json;
  error?: string;
  promised?: true;
}

/** The program ended by itself, and not with code 0. */
export interface ProgramExit {
  type: 'exit';
  how: string;
  stderr: string;
}

export type PipelineEvent = HookCall | HookResult | ProgramExit;

export type CellStatus = 'finding' | 'warning' | 'inconclusive' | 'held' | 'not_applicable';

/** What one run shows. `detail` quotes the verifier or the program. */
export type Showing =
  | { status: 'held' }
  | { status: 'shipped'; cause: Flaw; clauses: string[]; detail?: string }
  | { status: 'not_applicable'; cause: Exemption }
  | { status: 'unmeasured'; cause: Gap; detail?: string };
