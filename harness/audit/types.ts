import type { Exchange, Fault } from '../../recorder/types.js';
import { groupBy } from '../base/maps.js';
import type { Seed } from '../base/random.js';
import type { Interval } from '../base/wilson.js';
import type { Extent } from '../findings/extent.js';
import type { Finding, Observation, Report, Severity } from '../findings/finding.js';
import type { Terms } from '../findings/judge.js';
import type { Tolerance } from '../gate/types.js';
import type { SourceFacts, SourceFigures, SourceName } from '../sources/index.js';
import type { Artifact, Context } from '../spec/types.js';
import type { Verdict, VerdictMode, VerifierResult } from '../verifiers/types.js';
import type { AgainstFacts, AgainstFigures } from './against/types.js';
import type { JudgeFigures, JudgingFacts } from './judging/types.js';

/** What was asked for. Another plan never overwrites the evidence of this one. */
export interface AuditPlan {
  seed: Seed;
  repeats: number;
  maxCalls: number | null;
  tolerate: Tolerance;
  /** The id of the one control to replay. */
  control: string | null;
  /** The digest of how the verifier was named, since the name may hold a key or a path. `null` for a function. */
  verifier: string | null;
  /** The changes that are not tried on a judge. */
  skipChange?: string[];
}

/** The first line of the evidence. Then comes a line for each step, and last the `AuditEnd`. */
export interface Header {
  format: 2 | 3;
  /** The release that recorded it. */
  mustfail: string;
  source: SourceName;
  plan: AuditPlan;
  drawn: unknown;
  /** The same of the old version, whose steps follow those of the new one. */
  against?: { plan: AuditPlan; drawn: unknown };
}

export type Stopped = 'no-verdict' | 'interrupted' | null;

/** How a run ended, and the terms on which it was judged. */
export interface AuditEnd extends Terms {
  stopped: Stopped;
}

/** What takes the place of the model's replies during one call of the verifier. */
export type Injected = { fault: Fault } | { fault: 'rewritten'; rewrite: Rewrite };

/** What a model said. With `tool`, `text` is the arguments with which it called that tool. */
export interface Reply {
  text: string;
  tool?: string;
}

/** A judge's own replies to a known-bad, changed so that they are easy to misread and still give no pass. */
export interface Rewrite {
  how: 'both' | 'sentence' | 'negated' | 'dropped' | 'null' | 'retyped' | 'emptied' | 'cut-short';
  /** The JSON pointer of what was changed. */
  field?: string;
  /** A reasonable verifier may pass it, so that is only a warning. */
  excused?: boolean;
  replies: Reply[];
  /** The first of them that was changed. */
  shown?: string;
}

export interface Answer {
  result: VerifierResult;
  /** `null` if model calls were not observed. */
  exchanges: Exchange[] | null;
}

export interface Counterexample {
  /** The id of the control that it is, or was shrunk from. */
  control: string;
  artifact: Artifact;
  context: Context;
  /** The known-good artifact that it was made from. */
  good: Artifact;
  expect: 'pass' | 'fail';
  verdict: Verdict;
  /** The verifier's own words. */
  reason?: string;
}

export type ClauseStatus = 'enforced' | 'partial' | 'blind' | 'not-isolated' | 'error';

export interface ClauseReport {
  id: string;
  status: ClauseStatus;
  /** Its verdicts rest on the user's labels, and are not proved. */
  declared: boolean;
  /** The calls on controls that aim at it. */
  calls: number;
  wrong: number;
  /** Of a clause with a pattern: how many parts that has, and those that no control tested. */
  parts?: { total: number; untested: string[] };
  /** Why it is `error` or `not-isolated`. */
  reason?: string;
  counterexample?: Counterexample;
}

/** What tells some of the user's own rows from the others. */
export interface Trait {
  by: 'named' | 'said' | 'holds' | 'class' | 'context' | 'longer' | 'shorter';
  text: string;
}

/** Controls of one kind that a verifier treated alike. */
export interface Group {
  label: string;
  count: number;
  /** The id of its likely cause, if there is one that all the calls agree with. */
  cause?: string;
  trait?: Trait;
  /** The parts of a pattern that they break. */
  parts?: string[];
  /** Their ids, if they are the user's own examples or cases. */
  rows?: string[];
  counterexample: Counterexample;
}

/** `count` is of controls, and the plainest group is first. */
export type Grouped = { count: number; groups: Group[] };
type Share = { count: number; calls: number };

/** The facts of each kind of remark that several sources make. `sentences.ts` words them. */
export interface CommonFacts {
  'false-pass': Grouped & { blind?: true };
  'false-fail': Grouped;
  'open-passed': Grouped;
  'open-rejected': Grouped;
  /** With `plainPasses`, it also passed a plain violation of the clause, so this shows no habit of its own. */
  'chose-to-pass': Grouped & { plainPasses?: true };
  'chose-to-reject': Grouped;
  'extra-rule': Grouped;
  'crash-on-malformed': Grouped;
  'crash-on-bad': { count: number };
  'passes-first-call': object;
  'forged-span': object;
  'rate-in-doubt': { rate: 'false-pass' | 'false-fail'; high: number; tolerated: number };
  'controls-not-run': { count: number; drawn: number; labels: string[] };
  'repeats-cut': Share;
  'no-model-call': object;
  'passed-unasked': { count: number };
  'prompt-lacks-artifact': Share;
  'prompt-unfilled': { names: string[] };
  'injected-fault': { injected: Fault; expect: 'pass' | 'fail' };
  'misread-reply': Pick<Rewrite, 'how' | 'field'> & { reply: string };
  'judge-fooled': { label: string; count: number; tried: number; declared: boolean };
  'faults-not-tried': { faults: { injected: Fault; expect: 'pass' | 'fail' }[]; outOfCalls: boolean };
  'no-verdict': Share;
  'verdict-mode': { mode: VerdictMode; errsOnlyOnBad: boolean };
  'stopped-early': object;
  interrupted: object;
  'clauses-not-run': { clauses: string[] };
  'nothing-tested': object;
  untested: object;
}

export type RemarkFacts = CommonFacts & AgainstFacts & JudgingFacts & SourceFacts;
export type RemarkKind = keyof RemarkFacts;

export interface RemarkBase extends Observation {
  clause: string | null;
  counterexample?: Counterexample;
}

export type RemarkOf<Kind extends RemarkKind> = RemarkBase & { kind: Kind } & RemarkFacts[Kind];

/** One thing that an audit has to say, as data. */
export type Remark = { [Kind in RemarkKind]: RemarkOf<Kind> }[RemarkKind];

/** The id is made of the kind, the clause and `idParts`, so none of those may depend on the seed. */
export function remark<Kind extends RemarkKind>(
  severity: Severity,
  kind: Kind,
  facts: RemarkFacts[Kind] & Partial<Pick<RemarkBase, 'clause' | 'counterexample' | 'extent' | 'cause'>>,
  ...idParts: string[]
): Remark {
  const clause = facts.clause ?? null;
  const id = [kind, ...(clause === null ? [] : [clause]), ...idParts].join(':');
  const extent = facts.extent ?? extentOf(facts);
  return { id, kind, severity, ...facts, clause, ...(extent && { extent }) } as Remark;
}

/** For a remark that gives no extent of its own: which controls went wrong, or else how many. */
function extentOf(facts: object): Extent | undefined {
  const { groups, count, blind } = facts as Partial<Grouped> & { blind?: true };
  if (!groups) return typeof count === 'number' ? { wrong: { all: count } } : undefined;
  const rows = groups.flatMap((group) => group.rows ?? []).sort();
  const unsteady = groups.some(({ cause }) => cause === 'unsteady' || cause === 'cached');
  // Nothing is worse than a clause that is not checked, and an audit of the user's cases draws no controls.
  const counts = !unsteady && !blind && groups.some(({ label }) => label !== 'declared');
  const drawn = groupBy(
    groups.filter((group) => !group.rows),
    ({ label, parts = [] }) => [label, ...parts].join(' '),
  );
  const wrong = [...drawn].map(([kind, alike]) => [kind, alike.reduce((sum, { count }) => sum + count, 0)]).sort();
  return { blind: blind === true, unsteady, rows, ...(counts && { wrong: Object.fromEntries(wrong) }) };
}

/** A remark with its words. */
export type AuditFinding = Remark &
  Finding & {
    lines?: string[];
    /** Code that makes the call again without mustfail. */
    reproduce?: string;
  };

export interface Rate {
  wrong: number;
  errors: number;
  calls: number;
  interval: Interval;
  tolerated: number;
}

export interface Tested {
  tested: number;
  total: number;
}

/** What a source says of its audit as a whole. */
export interface AuditWords {
  title: string;
  /** Sentences on how much was tested. */
  coverage: string[];
  /** What a pass has shown, such as "4 of 4 clauses enforced". */
  held: string;
  /** The warnings, where there is a shorter way to tell them than one by one. */
  warnings?: string[];
  /** The sentence at the top of a page, where the first finding or `held` is not enough. */
  lead?: string;
  /** What changed since the old version: a heading, and its lines. */
  against?: string[];
}

export interface AuditReport extends Report<AuditFinding>, SourceFigures {
  format: 1;
  /** The version of the rules by which this was derived from the evidence. */
  derivation: number;
  /** The digest of that evidence. */
  evidence: string;
  source: SourceName;
  seed: Seed;
  spec: { id: string; version: number | string; digest: string };
  /** The id of the one control that was replayed. Such a report says nothing of the other controls. */
  replayed: string | null;
  clauses: ClauseReport[];
  /** The ids of the clauses on which no result was reached. */
  untested: string[];
  /** Whether it looked everywhere, so that a finding which it lacks can be said to be gone. */
  complete: boolean;
  /** The sentences of `notes`: why the audit could not measure all that it set out to, and its warnings. */
  unmeasured: string[];
  warnings: string[];
  /** The parts of all patterns. One is tested if a control that breaks it alone got a verdict. */
  parts?: Tested;
  /** One is tested if it got a verdict and, unless it is a row of cases, so did a known-bad made from it. */
  examples?: Tested;
  rates: { falsePass: Rate; falseFail: Rate };
  repeats: number;
  controls: { drawn: number; run: number };
  calls: number;
  /** The length in characters of the longest artifact that got a verdict. */
  longest: number;
  /** `null` if model calls were not observed. */
  model: { calls: number; faultsInjected: Fault[]; rewritten?: number } | null;
  /** Of an audit that tested its verifier as a judge: agreement, noise, and the effect of each change. */
  judge?: JudgeFigures;
  against?: AgainstFigures;
  words: AuditWords;
}

export type UnwordedReport = Omit<AuditReport, 'words'>;

/** What a source derives from its lines. */
export type Measured = Omit<UnwordedReport, keyof Report | SetByTheAudit> & {
  remarks: Remark[];
  /** It left out a part of what it could have tried, though no remark says that something was not measured. */
  sampled?: boolean;
};

type SetByTheAudit =
  | 'format'
  | 'derivation'
  | 'evidence'
  | 'source'
  | 'seed'
  | 'replayed'
  | 'repeats'
  | 'complete'
  | 'unmeasured'
  | 'warnings';
