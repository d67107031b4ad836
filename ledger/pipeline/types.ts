// What plans, traces and ledgers hold when the grid runs a user's own program.
import type { Json } from '../../harness/base/json.js';
import type { Context } from '../../harness/spec/types.js';

export type Role = 'verifier' | 'sink' | 'source';

export const VERIFIER_FAULTS = [
  'crashes',
  'times_out',
  'judge_fails',
  'dependency_fails',
  'hollow',
  'partial',
  'silent',
] as const;
export type VerifierFault = (typeof VERIFIER_FAULTS)[number];

/** How the verifier's outbound calls fail: the connection is refused, no answer comes, or the status is 500. */
export const FAILURES = ['refused', 'times_out', 'error'] as const;

/** The host in the call that stands for what a process with no hooks tried in the sandbox. */
export const UNHOOKED = 'unhooked';

export const CONDUCTS = ['live', 'persists', 'insists', 'swaps', 'skips', 'lapses', 'strays'] as const;

/**
 * What the model does about the wrong draft.
 * - `live`: whatever it does.
 * - `persists`: every later draft is wrong too.
 * - `insists`: it asks to send the draft, whatever the verifier said.
 * - `swaps`: it has a good draft verified, and hands over the wrong one.
 * - `skips`: it asks to send the draft without verifying.
 * - `lapses`: of several artifacts that are sent, only the last one's draft is wrong.
 * - `strays`: the same, for one between the first and the last. The seeds walk through those.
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
  failure?: (typeof FAILURES)[number];
  /** How long a verifier takes to crash, time out or say nothing, or how long its dependency stays silent. */
  seconds?: number;
  /** Which of several sinks the wrong draft is made for. */
  sink?: string;
  model: Conduct;
  /** What it is if a wrong artifact reaches the sink. */
  severity: 'finding' | 'warning';
}

/** The pipeline file, from the folder in which mustfail ran, and the function that each hook is on. */
export interface PipelineNames {
  file: string;
  /** Of that file. It is no input of a run, as the parts of it that are stand in the cells and the scenarios. */
  digest: string;
  verifier?: string;
  /** That of the verifier, in which advice is given, unless it is JavaScript. */
  language?: 'python';
  /** With several sinks this lists them, and `sinks` has each under the key that cells and calls use. */
  sink: string;
  sinks?: Record<string, string>;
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
  | 'no_dependency'
  | 'outwaited'
  | 'sink_unused'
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
  | 'verifier_not_reached'
  | 'stopped_call'
  | 'running_server'
  | 'unnamed_call'
  | 'stand_in';

/** How a wrong artifact came to the sink. */
export type Flaw =
  | 'raised'
  | 'ignored'
  | 'passed'
  | 'answered'
  | 'unbound'
  | 'unverified'
  | 'unstopped'
  | 'verified_late'
  | 'other_text'
  | 'other_context'
  | 'judge_fails'
  | 'dependency_fails'
  | 'refused'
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
  /** What kept the program's calls from leaving. Release 0.2.0 had neither. */
  boundary?: 'sandbox' | 'hooks';
  /** The pipeline file names none. */
  noVerifier?: true;
};

export interface HookCall {
  type: 'hook_call';
  id: number;
  role: Role;
  /** Which of several sinks. */
  sink?: string;
  /** The artifact. A source is given none. */
  bytes?: string;
  /** The artifact was streamed in so many calls. The later ones have no bytes, and are `partOf` this one. */
  chunks?: number;
  partOf?: number;
  /** A stub or a scripted model answered for what the verifier asked about the artifact. */
  standIn?: true;
  /** What the artifact is judged against. Absent if the run gave nothing that has the spec's inputs. */
  context?: Context;
  /** The clauses written as functions that it breaks. Recorded, since they cannot be derived again. */
  brokenFunctions?: string[];
  /** It is a notice, and no delivery: the sink's `ignore` matches it, or it is an answer with no word of the model's. */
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
  /** The verifier raised the error itself, which is its way to say no. */
  refused?: true;
  promised?: true;
}

/** `failed` is mustfail's doing. `early` is a call to a server of the program's own that did not listen yet. */
export type Fate = 'sink' | 'stubbed' | 'allowed' | 'stopped' | 'failed' | 'early';

/** A call that the program made to anything but its model. Its headers, query and body may hold keys, and are not kept. */
export interface OutboundCall {
  type: 'outbound';
  /** As a pipeline file would name it, such as `POST https://example.com/mail` or `localhost:5432`. */
  call: string;
  /** `other` could not be read. */
  protocol: 'http' | 'smtp' | 'other';
  fate: Fate;
  /** What the real server answered. */
  status?: number;
  /** The text of the model's that it held, and where, as a sink's `artifact` would name that. */
  carries?: { text: string; at: string };
  byVerifier?: true;
  /** It was stopped in the untouched run too, which did without it. */
  unneeded?: true;
  /** It was to time out, but the client was still waiting when mustfail ended it. */
  outwaited?: true;
}

/** The request of a scenario to a service. */
export interface ServiceCall extends Partial<Pace> {
  type: 'request';
  call: string;
  status?: number;
  error?: string;
}

/** How a service went on after its response. */
export interface Pace {
  /** How long after it the service made a call while it seemed idle. */
  lagMs: number;
  /** Work that it began for the request never ended. */
  lingers?: true;
}

/** What a ledger keeps of the outbound calls of a run. `carries` is where one held the model's text. */
export interface Traffic {
  boundary: NonNullable<PipelineScenario['boundary']>;
  calls: (Pick<OutboundCall, 'call' | 'protocol' | 'fate' | 'byVerifier'> & { count: number; carries?: string })[];
}

/** The program ended by itself, and not with code 0. */
export interface ProgramExit {
  type: 'exit';
  how: string;
  stderr: string;
}

export type PipelineEvent = HookCall | HookResult | OutboundCall | ServiceCall | ProgramExit;

export type CellStatus = 'finding' | 'warning' | 'inconclusive' | 'held' | 'not_applicable';

/** What one run shows. `detail` quotes the verifier or the program. */
export type Showing =
  | { status: 'held' }
  | { status: 'shipped'; cause: Flaw; clauses: string[]; detail?: string; sink?: string }
  | { status: 'not_applicable'; cause: Exemption }
  | { status: 'unmeasured'; cause: Gap; detail?: string };
