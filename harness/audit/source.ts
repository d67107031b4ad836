import type { Artifact, Context } from '../spec/types.js';
import type { OpenVerifier } from '../verifiers/kinds.js';
import type { AnyInput } from './request.js';
import type { Answer, AuditPlan, Injected, Measured, Stopped } from './types.js';

/**
 * Where an audit's controls come from, and how it reads the answers. The audit does the rest: it opens the verifier and
 * its model, keeps and resumes the evidence, and reaches the result. `Own` is what the source adds to the plan.
 */
export interface Source<Own = object, Drawn = unknown, Line = object> {
  /** The name of the JSON Schema of its lines of evidence. */
  schema: string;
  /** Reads the user's files, and throws on bad input. No verifier has been opened yet. */
  prepare(input: AnyInput, plan: AuditPlan): Promise<Prepared<Own, Drawn, Line>>;
  /** A run, `verify` and `report` all reach their figures by this fold, which must load none of the user's files. */
  fold(plan: AuditPlan & Own, drawn: Drawn): Fold<Line>;
}

export interface Prepared<Own, Drawn, Line> {
  /** A folder that holds another plan is refused. */
  plan: Own;
  /** Kept beside the plan. If it has changed, an unfinished audit starts afresh. */
  drawn: Drawn;
  /** The names that a judge's rubric may use besides `artifact`. */
  contextNames: string[];
  /** Given the same answers, it must take the same steps in the same order. It says if it gave up for want of a verdict. */
  run(session: Session<Line>): Promise<'no-verdict' | null>;
}

export interface Session<Line> {
  /** Whether the verifier's model calls go through the recorder, so that faults can be injected. */
  observed: boolean;
  /**
   * Takes one step for each item, as many at a time as there are callers, and gives their lines in order. Each line is
   * appended to the evidence as its step ends. A resumed audit gives the stored line and does not take that step again.
   * With `total`, the number of steps that the whole audit is expected to take, they are reported as progress.
   */
  steps<Item>(
    items: readonly Item[],
    take: (item: Item, caller: Caller) => Promise<Line>,
    total?: number,
  ): Promise<Line[]>;
}

/** A verifier that serves one step at a time, so that the model calls on its channel belong to that step. */
export interface Caller {
  verifier: OpenVerifier;
  timeoutMs: number;
  ask(artifact: Artifact, bytes: string, context: Context, injected?: Injected): Promise<Answer>;
  /** As `ask`, for work that calls the verifier in a way of its own. */
  watch<T>(work: () => Promise<T>, injected?: Injected): Promise<Omit<Answer, 'result'> & { result: T }>;
}

export interface Fold<Line> {
  /** Gets the lines in the order of their steps. An audit that was cut short may lack some. */
  add(line: Line): void;
  finish(stopped: Stopped): Measured;
  /** Files that are written under `controls/` and that `verify` compares, by their path there. */
  files?(): Iterable<[path: string, content: string]>;
  /** What else `verify` can check, such as that each control breaks what it says. */
  check?(): { problems: string[]; notes: string[] };
}
