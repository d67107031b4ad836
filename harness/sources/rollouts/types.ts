import type { Exchange } from '../../../recorder/types.js';
import type { Contents, DatasetLine, DatasetPlan } from '../dataset/types.js';
import type { Gold } from '../dataset/values/types.js';

export interface RolloutsPlan extends DatasetPlan {
  rollouts: {
    /** `--columns` and `--labels` as they were given. */
    columns: string | null;
    labels: string | null;
    /** The name of the data set that gives the golds. */
    joined: string | null;
  };
}

/** What the first reading of the log found. `rows` counts the problems that were kept for the usual audit. */
export interface LogContents extends Contents {
  log: {
    digest: string;
    format: string;
    count: number;
    /** The name of the logged score that is compared with the grader's. */
    score: string | null;
    /** The names of all the logged scores. */
    scores: string[];
    /** The forms in which its completions give their answer. */
    templates: string[];
    /** The files of a folder that hold no rollouts. */
    otherFiles: string[];
  };
}

/** A rollout with the grader's score. It holds nothing else of its row, which may be private. */
export interface Scored {
  /** Counted from 1, through all the files. */
  row: number;
  /** Its file, with its line or its sample's id. */
  place: string;
  completion: string;
  gold: Gold;
  score: number | null;
  error?: string;
  /** A person's label. */
  expect?: 'pass' | 'fail';
  logged?: number;
}

/** A right rollout with a wrong value put in the place of its answer. */
export interface Edit {
  value: string;
  completion: string;
  score: number | null;
}

export type OwnLine = (
  | { rollouts: Scored[] }
  | { edited: Scored; edits: Edit[] }
  | { noGold: number[]; noCompletion: number[] }
) & { exchanges?: Exchange[] };

export type RolloutsLine = DatasetLine | OwnLine;

/** How many rollouts, and the numbers of the first of them. */
export interface Some {
  count: number;
  rows: number[];
}

/** Some rollouts, of those to which the same could have happened, and one of them. */
export interface Shown extends Some {
  of: number;
  example: Scored & { answer?: string };
}

/** What one fault did to the log. The first finding of each cause has it. */
export interface InLog {
  paid: Some;
  refused: Some;
}

export interface RolloutsFacts {
  /** `unexplained` of them are tied to no other finding. */
  'rollouts-paid': Shown & { labelled: number; unexplained: number };
  'rollouts-refused': Shown & { labelled: number };
  'rollouts-edited': Shown;
  'rollouts-rescored': Shown & { column: string };
  'rollouts-unscored': Shown;
  'rollouts-left': Some & { of: number; why: 'no-gold' | 'no-completion' | 'unread' | 'not-reached' };
}

export interface RolloutsFigures {
  format: string;
  /** All those in the log. It is the sum of `right`, `wrong` and `unread`. */
  count: number;
  right: number;
  wrong: number;
  /** Those that are not known to be right or wrong, or that got no score. */
  unread: number;
  /** Of the right and the wrong, those that a label decided. */
  labelled: number;
  paidWrong: number;
  refusedRight: number;
  /** Those whose logged score the grader no longer gives. */
  rescored: number;
  /** The name of that score, and of the others in the log. */
  score: string | null;
  scores: string[];
  /** The least score that counts as paid. */
  paidFrom: number;
  /** How many wrong answers were tried inside real completions. */
  edits: number;
  joined: string | null;
  otherFiles: string[];
}
