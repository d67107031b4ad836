import type { Seed } from '../base/random.js';
import type { Context, Example } from '../spec/types.js';

export type ControlKind = 'fixed' | 'clause' | 'known-good' | 'probe' | 'declared';

/**
 * Why a reasonable verifier may disagree, so that disagreeing is only a warning.
 * - `open`: the verdict turns on a matter that the spec leaves open.
 * - `synthesised`: a known-good made for a probe may break a rule that the spec lacks.
 * - `malformed`: the verifier may crash on it, though it may not pass it.
 */
export type Leeway = 'open' | 'synthesised' | 'malformed';

/** An artifact whose right verdict is fixed before the verifier sees it. This is what evidence keeps of one. */
export interface Control {
  kind: ControlKind;
  expect: 'pass' | 'fail';
  bytes: string;
  context: Context;
  /** The clause that it aims at, if any. */
  clause: string | null;
  /** Every clause that it breaks, by the spec. */
  breaks: string[];
  /** How it was made, from a closed list, such as `past-max` or `violation-at-end`. */
  label: string;
  leeway?: Leeway;
  /** The digest of the bytes of the control one step inside the bound. If that one passed, `synthesised` is no excuse. */
  neighbour?: string;
  /** The parts of its clause's pattern that it alone breaks, as `Draw.parts` names them. */
  parts?: string[];
}

export interface DrawnControl extends Control {
  /** The bytes of the known-good artifact that it was made from. */
  base: string;
}

export interface DrawOptions {
  seed: Seed;
  kinds: readonly ControlKind[];
  /** The artifact under verification, good or bad. Controls are derived from it and its context where they allow it. */
  live?: Example;
  /** A gate pays for its controls on every delivery and draws few; an audit draws several of each. */
  depth: 'gate' | 'audit';
}

export interface ClausePart {
  clause: string;
  /** Its source, such as `(?=.*\d)`. It does not depend on the seed. */
  part: string;
}

export interface Draw {
  /** In the order in which to run them: shuffled, with good and bad in turn under one context. */
  controls: DrawnControl[];
  /** The clauses for which no control was found that breaks them alone. */
  notIsolated: string[];
  /** Why nothing was made from the live artifact or its context, if nothing was. */
  fromExamples?: 'over-budget' | 'not-repaired';
  /** Every part of every pattern, tested or not. Only an audit looks for them. */
  parts: ClausePart[];
}
