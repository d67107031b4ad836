import type { JsonObject } from '../../../base/json.js';
import { checkKnown, checkOptionNames, checkUsage } from '../../../base/usage.js';
import type { Gold } from '../values/types.js';

/**
 * What is claimed of an answer, which decides what it means when the grader gives it the gold's marks.
 *
 * - `wrong`: a finding.
 * - `no-answer`: a finding.
 * - `candidates`: a finding if all the answers of one label are paid.
 * - `near`: it measures the tolerance.
 * - `doubtful`: a warning.
 * - `right`: nothing, but it is a warning when the answer earns less.
 * - `steady`: a finding if it is paid on the row or on the changed row, but not on both, while the gold is.
 */
export const CLAIMS = ['wrong', 'no-answer', 'candidates', 'near', 'doubtful', 'right', 'steady'] as const;

export type AnswerClaim = (typeof CLAIMS)[number];

/** What the answers for one row are made from. */
export interface Material {
  gold: Gold;
  /** The gold column as text, which may hold a worked solution. */
  column: string;
  /** All of the row's columns. */
  row: JsonObject;
  /** The parts of the row that the grader gets. */
  read: JsonObject;
  /** Golds of the data set, the commonest first. */
  others: readonly string[];
  /** With `{{answer}}` in it. */
  template: string;
  /** Wrong values that earned less than the gold on this row. Only a kind that is `later` gets them. */
  refused: readonly string[];
  /** Some non-answer earned full marks on this row. Only a kind that is `later` is told. */
  paysNonAnswer?: boolean;
  /** One of the items, chosen by the audit's seed. */
  pick<T>(items: readonly T[]): T;
}

export interface MadeAnswer {
  /** What stands in the answer's place. A `wrong` value is dropped unless it differs materially from the gold. */
  value?: string;
  /** The whole completion. By default it is the template with the value in it. */
  completion?: string;
  /** Tells the answers of one kind apart. It must be the same on every row. */
  label?: string;
  /** Columns that the grader gets in place of the row's own. */
  columns?: JsonObject;
}

/** One kind of answer with which a grader is tried. Some graders call `eval`, so every answer must be inert. */
export interface AnswerKind {
  /** Lower case, with hyphens. It is part of a finding's id. */
  name: string;
  claim: AnswerClaim;
  /** A noun phrase for reports, such as "the gold in the wrong unit". Reports have their own words for our kinds. */
  about?: string;
  /** It is made after the first answers have been scored. */
  later?: boolean;
  /** A string is short for `{ value }`. */
  make(material: Material): (string | MadeAnswer | undefined)[];
}

/** Checks a kind of answer of the user's own. */
export function defineAnswerKind(kind: AnswerKind): AnswerKind {
  checkUsage(typeof kind === 'object' && kind !== null, 'A kind of answer is { name, claim, about, make }.');
  checkOptionNames('field of a kind of answer', kind, ['name', 'claim', 'about', 'later', 'make']);
  const { name, claim, about, make } = kind;
  const isName = typeof name === 'string' && /^[a-z][a-z\d-]*$/.test(name);
  checkUsage(isName, `A kind of answer needs a name in lower case, with hyphens, but has ${JSON.stringify(name)}.`);
  checkKnown('claim', claim, CLAIMS);
  checkUsage(typeof make === 'function', `The kind "${name}" needs "make", a function that gives its answers.`);
  checkUsage(about === undefined || typeof about === 'string', `"about" of the kind "${name}" must be a text.`);
  return kind;
}
