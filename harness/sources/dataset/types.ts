import type { Exchange } from '../../../recorder/types.js';
import type { Binding, Departure, Signature } from '../../verifiers/python/binding.js';
import type { VerifierResult } from '../../verifiers/types.js';
import type { AnswerClaim, AnswerKind } from './answers/kind.js';
import type { AnswerType, Gold } from './values/types.js';

/** What a data set adds to an audit's plan. `null` leaves a choice to be inferred. */
export interface DatasetPlan {
  dataset: {
    /** The file's name, without its folder. */
    name: string;
    gold: string;
    answer: AnswerType | null;
    template: string | null;
    bind: Record<string, string>;
    rows: number | null;
    /** The share of the rows that may go untested in an audit that passes. Older plans set no bound. */
    maySkip?: number;
    /** The user's own kinds of answer. */
    kinds: Omit<AnswerKind, 'make'>[];
  };
}

/** What the first reading of the file found. */
export interface Contents {
  digest: string;
  rows: number;
  /** The keys that lead to the gold. */
  path: string[];
}

/** A row as the grader gets it. */
export interface RowRecord {
  /** Counted from 1, without the header and blank lines. */
  row: number;
  json: string;
  gold: Gold;
}

export interface Call {
  row: number;
  /** `gold`, or the name of a kind of answer. */
  kind: string;
  label?: string;
  value?: string;
  completion: string;
  /** Set when it is not the audit's template. */
  template?: string;
  /** The row as the grader got it, if that was changed for this call. */
  json?: string;
  /** A pass counts as 1, and a fail or a review as 0. */
  score: number | null;
  /** Why there is no score. */
  error?: string;
  /** The call ran out of time, or ended the grader's process. */
  lost?: true;
  /** The grader returned `None`, with which TRL's rewards skip a row. */
  skipped?: true;
}

/** How the grader is reached. A command or an address may hold a key, so only its kind is kept. */
export type Reach =
  | { kind: 'python'; signature: Signature }
  | { kind: 'module'; file: string; name: string }
  | { kind: 'command' | 'url' | 'judge' | 'function' };

/** How many rows a report names for one fault. */
export const ROWS_NAMED = 10;

/** Some rows by number, and how many there are in all. */
export interface Rows {
  count: number;
  first: number[];
}

/** What was inferred, and what the data set holds when it is read in that way. */
export interface Setup {
  /** The block of calls that the choice rests on. */
  block: number;
  binding: Binding | null;
  reading: string;
  type: AnswerType;
  template: string;
  templatesTried: number;
  /** The golds were found inside worked solutions. */
  worked: boolean;
  noGold: Rows;
  shapes: string[];
  /** The grader does not read the gold column, but goes by the rest of the row. */
  byRules?: boolean;
  /** Set when `binding` departs from the framework's own call. */
  unpaid?: Unpaid;
}

/** A gold that the grader does not pay when it is called as its framework calls it. */
export interface Unpaid {
  binding: Binding;
  record: RowRecord;
  call: Call;
}

/** A step of the evidence. The calls of a block stand together, and all of a row's calls are in one block. */
export type DatasetLine = { reach: Reach } | { setup: Setup } | CallsLine | Cut;

/** The bound on calls ran out before the rows of this block had got their wrong answers. */
export interface Cut {
  cut: number;
}

export interface CallsLine {
  block: number;
  /** `infer` finds the template, `deep` gives rows every answer, and `broad` gives the other rows a few. */
  stage: 'infer' | 'deep' | 'broad' | 'fault';
  /** The rows that this block has not named before. */
  rows: RowRecord[];
  calls: Call[];
  /** These three belong to a step of one call whose model calls were watched. */
  exchanges?: Exchange[];
  result?: VerifierResult;
  injected?: object;
}

/** How often something happened, among the rows on which it was tried. */
export interface Count {
  count: number;
  tried: number;
  /** The first few. */
  rows: number[];
}

/** All that is needed to make a call again without mustfail. */
export interface ExampleCall {
  record: RowRecord;
  path: string[];
  reach: Reach;
  binding: Binding | null;
  calls: Pick<Call, 'completion' | 'value' | 'score' | 'error' | 'json'>[];
  /** The row's gold, and what it earned. */
  gold: Pick<Call, 'completion' | 'score' | 'error'>;
}

/** One kind of answer that the grader treated in a way worth telling. */
export interface Treated extends Count {
  answer: string;
  /** Only of the user's own kinds. The others are worded when they are shown. */
  about?: string;
  /** The answer of the kind that was treated so on the most rows, if the kind labels its answers. */
  worst?: { label: string; count: number; tried: number };
  example: ExampleCall;
  /** An example under each of its next most frequent labels. */
  also?: { completion: string; gold: string; count: number; tried: number }[];
}

/** The facts of each remark about a data set. `harness/sources/dataset/sentences.ts` words them. */
export interface DatasetFacts {
  'pays-everything': Treated;
  'non-answer': Treated;
  'constant-answer': Treated;
  'wrong-answer': Treated & { proved: boolean };
  candidates: Treated;
  'row-order': Treated;
  'gold-fails': Treated;
  tolerance: Treated & { paid: number; refused: number | null };
  'doubtful-answer': Treated;
  'right-refused': Treated;
  'longer-pays': Treated;
  'nearly-paid': Treated;
  crashes: Treated;
  'gold-rewritten': Treated;
  'gold-short': Treated;
  'gold-skipped': Treated;
  'no-gold': Rows;
  'called-otherwise': { convention: string; departure: Departure; example?: ExampleCall };
  'stand-in-parser': object;
  'rows-skipped': { skipped: number; of: number };
  'gold-unscored': Treated;
  'nothing-paid': { templates: number; best: number | null; error?: string; goldParameter?: string; worked: boolean };
  'wrong-unscored': { calls: number; errors: number; error?: string };
  'shapes-left': { shapes: string[] };
}

/** What a report says of a data set's audit as a whole. */
export interface DatasetFigures {
  name: string;
  gold: string;
  rows: { all: number; noGold: Rows; audited: number; deep: number };
  shapes: { all: number; audited: number };
  /** `null` if the audit stopped before it had chosen them. */
  type: AnswerType | null;
  template: string | null;
  reading: string | null;
  worked: boolean;
  given: { type: boolean; template: boolean };
  /** The bounds that the user set. */
  bounds: { rows: number | null; maxCalls: number | null };
  binding: Binding | null;
  /** What a gold usually earns. */
  fullMarks: number | null;
  /** Whether every answer that was called wrong is proved to be. */
  proved: boolean;
  /** For each kind of answer, the rows on which it was tried and those on which it counted against the grader. */
  answers: { kind: string; claim: AnswerClaim; tried: number; against: number }[];
}
