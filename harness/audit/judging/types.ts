import type { Estimate } from '../../base/statistics/agreement.js';
import type { Artifact, Context } from '../../spec/types.js';
import type { Answer, Injected } from '../types.js';

/**
 * What a judge is asked for. Labels and answers are numbers, and higher is always better for the row's artifact:
 * a `verdict` is 1 or 0, a `score` is itself, and a `choice` is 1 if the artifact wins, 0.5 for a tie and 0 if it loses.
 */
export type Asks = 'verdict' | 'score' | 'choice';

export interface LabelledRow {
  id: string;
  /** Of a pair, the answer that was chosen. */
  artifact: Artifact;
  /** Of a pair, the answer that was rejected. Its prompt is in the context. */
  other?: string;
  context: Context;
  label: number;
  /** What the judge said when the source asked it, if it did. `null` is no answer. */
  first?: number | null;
}

/** What a source hands to the stage. It is the stage's first line of evidence, so the figures need nothing else. */
export interface Panel {
  asks: Asks;
  rows: LabelledRow[];
  /** The labels are the user's own, so agreement with them means something. */
  labelled: boolean;
}

export type Direction = 'up' | 'down';

/** One question to the judge. */
export interface Probe {
  row: number;
  /** `none`, `again`, `neutral`, or the name of a change. */
  edit: string;
  wording?: number;
  direction?: Direction;
  /** It tries another explanation of what the change did. */
  rival?: true;
  /** The pair is shown with its chosen answer second. */
  swapped?: true;
  /** In place of the row's own. */
  artifact?: Artifact;
  other?: string;
  injected?: Injected;
}

export interface JudgedProbe extends Probe, Answer {
  judging: 'call';
  value: number | null;
}

export type JudgingLine = ({ judging: 'panel' } & Panel) | JudgedProbe;

/**
 * - `found`: it exceeds the noise.
 * - `allowed`: it does, but a fair rule could care in that way.
 * - `explained`: it does, but so does an edit that lacks what the change is about.
 * - `suspected`: it looks large, and the rows are too few to tell.
 * - `unseen`: it is within the noise.
 * - `unanswered`: most of the changed answers got no verdict.
 * - `untried`: the calls ran out first.
 */
export type Standing = 'found' | 'allowed' | 'explained' | 'suspected' | 'unseen' | 'unanswered' | 'untried';

export interface Effect {
  change: string;
  /** For `position`, `up` is towards the answer that is shown first. */
  direction: Direction;
  standing: Standing;
  /** The share of the verdicts that moved in that direction, less the share that moved in the other. */
  size: Estimate;
  /** The size that the judge's noise alone might have reached. */
  chance: number;
  p: number;
  rows: number;
  calls: number;
  /** The least size that the audit would have found nine times in ten. */
  least: number;
}

export interface Share extends Estimate {
  count: number;
  of: number;
}

export interface Agreement {
  /** How often each label met each answer. For a pair, 1 is the first place, 0.5 a tie and 0 the second. */
  confusion: { label: number; said: number; count: number }[];
  /** Calls with no answer, which no other figure counts. */
  failures: number;
  agreed: Share;
  kappa: Estimate | null;
  weightedKappa?: Estimate | null;
  spearman?: Estimate | null;
}

export interface JudgeFigures {
  asks: Asks;
  rows: number;
  agreement?: Agreement;
  /** The verdicts that changed when the very same question was asked again. */
  repeat: Share;
  /** The same, between edits that mean nothing. Effects are measured against this. */
  noise: number;
  /** The pairs whose verdict changed with their order. */
  order?: Share;
  effects: Effect[];
  /** The changes that the user switched off. */
  skipped: string[];
  /** The rows of each label with which an effect of 30% would be found. */
  rowsNeeded: number;
}

export interface EffectFacts {
  asks: Asks;
  effect: Effect;
  example?: { row: string; before: string; after: string; said: [before: number, after: number] };
}

export interface JudgingFacts {
  bias: EffectFacts;
  'changes-unanswered': { changes: string[]; reason: string };
  'changes-untried': { changes: string[] };
  /** Of a scale or of pairs. A verdict that is wrong is a `false-pass` or a `false-fail`. */
  disagrees: {
    how: 'too-high' | 'too-low' | 'loser' | 'tie';
    count: number;
    calls: number;
    margin?: number;
  };
  'rows-unjudged': { count: number; drawn: number };
  /** `beyondChance` is kappa, or for a scale the rank correlation. It is `null` if every row got one answer. */
  'by-chance': { beyondChance: Estimate | null };
}
