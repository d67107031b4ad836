import type { Json } from '../../base/json.js';
import type { RuleDefinition } from '../clause-kinds.js';
import type { Artifact, Context } from '../types.js';
import type { ExampleDefinition } from './examples.js';

export type ClauseDefinition<A = Artifact, C = Context> = { id: string; description?: string } & RuleDefinition<A, C>;

export type VaryDefinition = 'shape' | { pattern: string } | { oneOf: readonly Json[] } | readonly Json[];

/** A spec as a user writes it. The types of the artifact and of the context are taken from the examples. */
export interface SpecDefinition<A = Artifact, C = Context> {
  id: string;
  /** 1 unless given. */
  version?: number | string;
  description?: string;
  /** `text` unless an example is not a string, or a clause has `at` or `schema`. */
  artifact?: 'text' | 'json';
  clauses: readonly ClauseDefinition<NoInfer<A>, NoInfer<C>>[];
  vary?: readonly string[] | Record<string, VaryDefinition>;
  variations?: Record<string, boolean>;
  examples: readonly ExampleDefinition<A, C>[];
}
