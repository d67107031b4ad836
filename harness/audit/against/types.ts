import type { Result } from '../../findings/finding.js';
import type { JudgeRecord } from '../judging/record.js';
import type { JudgedProbe } from '../judging/types.js';

/** What one version made of one control or rollout. */
export interface Outcome {
  /** The same for both versions if they were given the same thing. */
  key: string | number;
  /** What `--control` takes. */
  id: string;
  /** There is none where it is not known to be right or wrong. */
  standing?: 'right' | 'wrong';
  /** `null` if the call gave no verdict. */
  paid: boolean | null;
  /** A few words on what it is. */
  about: string;
  text: string;
}

/** What `--against` needs of a source. `Folded` is its fold, which has had the line by then. */
export interface Compared<Line, Folded> {
  noun: 'control' | 'rollout';
  outcomes(line: Line, fold: Folded): Outcome[];
  /** For a source whose own controls are calls of the stage for judges. */
  judged?(call: JudgedProbe, record: JudgeRecord): Outcome[];
  /** The form in which this version was given its answers, so that the other can be given the same. */
  template?(fold: Folded): string | undefined;
}

/** The controls or rollouts of one standing that only one version pays. */
export interface Shift {
  paidBy: 'new' | 'old';
  standing: 'right' | 'wrong' | 'unknown';
  count: number;
  /** The ids of all of them. A row of a data set has many controls under one id. */
  ids: string[];
  /** The first of them. */
  shown: Pick<Outcome, 'id' | 'about' | 'text'>[];
}

export interface AgainstFigures {
  of: 'control' | 'rollout';
  /** How many both versions were given. */
  compared: number;
  /** How many only the new version pays, and only the old. */
  gained: number;
  lost: number;
  /** Of those, how many it now gets right, and how many it now gets wrong. */
  mended: number;
  broken: number;
  shifts: Shift[];
  /** Of the old version's own audit. */
  oldResult: Result;
  /** The ids of the findings that only the old version has, that only the new one has, and that both have. */
  findings: { mended: string[]; broken: string[]; kept: string[] };
}

export interface AgainstFacts {
  regressed: { count: number; of: 'control' | 'rollout' };
  'nothing-compared': object;
}
