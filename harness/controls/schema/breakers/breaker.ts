import type { Json } from '../../../base/json.js';
import type { Random } from '../../../base/random.js';
import type { Assertion } from '../../../spec/schema/assertions.js';
import type { SchemaNode } from '../../../spec/schema/graph.js';
import type { Label } from '../../labels.js';
import type { Goal } from '../synthesis/demands.js';

/** One keyword at one site. */
export interface Target {
  node: SchemaNode;
  argument: Json;
  value: Json | undefined;
  /** The other keywords in force on the value. */
  others: Assertion[];
  random: Random;
  /** The first of the values that breaks this keyword alone. */
  firstOf(values: Iterable<Json>): Json | undefined;
  /** A value that meets the goal and breaks this keyword alone. */
  search(goal?: Partial<Goal>): Json | undefined;
  /** A value that meets the goal and every other keyword. */
  draft(goal: Partial<Goal>): Json | undefined;
}

/** One way to break a keyword, with the value that does so if there is one. */
export type Breach = [Label, Json | undefined];

/** Gives its ways lazily and the most telling first, since a gate takes only one. */
export type Breaker = (target: Target) => Iterable<Breach>;
