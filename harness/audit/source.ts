import type { Overview } from '../report/page.js';
import type { CsvRow, Tell } from '../report/types.js';
import type { Artifact, Context } from '../spec/types.js';
import type { Asking } from '../verifiers/judge.js';
import type { OpenVerifier } from '../verifiers/kinds.js';
import type { Compared } from './against/types.js';
import type { Callers } from './callers.js';
import type { StoredAudit } from './derive.js';
import type { JudgeRecord } from './judging/record.js';
import type { AnyInput } from './request.js';
import type { Sentences } from './sentences.js';
import type {
  Answer,
  AuditPlan,
  AuditWords,
  Injected,
  Measured,
  RemarkKind,
  Stopped,
  UnwordedReport,
} from './types.js';

/** A source as `harness/sources/index.ts` lists it. Every command loads this much, so the rest is loaded on need. */
export interface SourceKind {
  /** The option that asks for it. Of the sources that share one, the first that claims the request is chosen. */
  namedBy: string;
  claims?(input: AnyInput): Promise<boolean>;
  /** The options that it brings. Each is a key of `audit()` and of a config file, and a flag. */
  options: Record<string, SourceOption>;
  /** The options of other sources, or those that only some sources can use, which mean something to it. */
  takes: string[];
  /** The options that it cannot do without. */
  needs?: string[];
  /** What it audits holds its own verifier, so the request names none, and `prepare` gives the callers. */
  bringsVerifier?: true;
  load(): Promise<Source>;
}

export interface SourceOption {
  /** What `--help` calls its value, with `...` after it if it takes several. A switch has none. */
  argument?: string;
  help: string;
  /** By default its value is a text. */
  type?: 'count' | 'repeated';
}

/**
 * Where an audit's controls come from, and how it reads the answers. The audit does the rest: it opens the verifier and
 * its model, keeps and resumes the evidence, and reaches the result. `Own` is what the source adds to the plan.
 */
export interface Source<Own = object, Drawn = unknown, Line = object> {
  /** The name of the JSON Schema of its lines of evidence. Its definition `header` is that of the first line. */
  schema: string;
  /** Reads the user's files, and throws on bad input. No verifier has been opened yet. */
  prepare(input: AnyInput, plan: AuditPlan): Promise<Prepared<Own, Drawn, Line>>;
  /** A run, `verify` and `report` all reach their figures by this fold, which must load none of the user's files. */
  fold(plan: AuditPlan & Own, drawn: Drawn): Fold<Line>;
  /** The words for the kinds of remark that it alone makes. */
  sentences?: Partial<Sentences<RemarkKind>>;
  words(report: UnwordedReport): AuditWords;
  /** What `--against` compares. */
  compared: Compared<Line, object>;
  /** The parts of a page and of a table that are made from its own lines of evidence. */
  details(): Promise<Details>;
}

export interface Details {
  overview(audit: StoredAudit, tell: Tell): Omit<Overview, 'findings'>;
  rows(audit: StoredAudit): CsvRow[];
}

export interface Prepared<Own, Drawn, Line> {
  /** A folder that holds another plan is refused. */
  plan: Own;
  /** Kept beside the plan. If it has changed, an unfinished audit starts afresh. */
  drawn: Drawn;
  /** The names that a judge's rubric may use besides `artifact`. */
  contextNames: string[];
  /** It can use a score, where others need a verdict. */
  scored?: boolean;
  /** What a judge is asked for, if that is no verdict on `{{artifact}}`. */
  asking?: Asking;
  /** The most calls that it may make, which the user is told before the first. */
  mostCalls?: number;
  /** In place of those of the request's verifier. */
  openCallers?(): Promise<Callers>;
  /** The controls, for `audit --list`. It calls no verifier and no model. */
  list?(): Promise<Listing>;
  /** Given the same answers, it must take the same steps in the same order. It says if it gave up for want of a verdict. */
  run(session: Session<Line>): Promise<'no-verdict' | null>;
}

export interface Listing {
  controls: ListedControl[];
  /** Sentences on what an audit asks besides. */
  notes: string[];
}

export interface ListedControl {
  /** What `--control` takes. */
  id: string;
  /** The heading that it stands under, such as its clause. */
  subject: string;
  expect: 'pass' | 'fail';
  /** Another verdict is no finding. */
  open: boolean;
  label: string;
  artifact: string;
  /** The artifact that it was made from. */
  base?: string;
  context?: Context;
}

export interface Session<Line> {
  /** Whether the verifier's model calls go through the recorder, so that faults can be injected. */
  observed: boolean;
  /** In the audit of an older version: the template in which the newer one was asked. */
  template?: string;
  /** Whether the callers have `restart`. */
  restarts: boolean;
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
  /** Of a verifier in a process that the audit keeps warm: the next call is the first of a new one. */
  restart?(): Promise<void>;
  ask(artifact: Artifact, bytes: string, context: Context, injected?: Injected): Promise<Answer>;
  /** As `ask`, for work that calls the verifier in a way of its own. */
  watch<T>(work: () => Promise<T>, injected?: Injected): Promise<Omit<Answer, 'result'> & { result: T }>;
}

export interface Fold<Line> {
  /** Gets the lines in the order of their steps. An audit that was cut short may lack some. */
  add(line: Line): void;
  /** `judging` holds the lines of the stage for judges, which `add` does not get. */
  finish(stopped: Stopped, judging?: JudgeRecord): Measured;
  /** Files that are written under `controls/` and that `verify` compares, by their path there. */
  files?(): Iterable<[path: string, content: string]>;
  /** What else `verify` can check, such as that each control breaks what it says. */
  check?(): { problems: string[]; notes: string[] };
}
