import type { Json, JsonObject } from '../../base/json.js';
import type { Artifact, Context, TextOptions } from '../types.js';

/** An artifact given in place, or in a file relative to the spec. */
export type ExampleDefinition<A = Artifact, C = Context> = ({ artifact: A } | { file: string }) & { context?: C };

/** A bare artifact stands under the context of the first example. */
export type ViolationDefinition<A = Artifact, C = Context> = A | ExampleDefinition<A, C>;

interface Bounds {
  min?: number;
  max?: number;
}

type AimedRule =
  | ({ contains: string } & TextOptions)
  | ({ excludes: string } & TextOptions)
  | { matches: string | RegExp; case?: TextOptions['case'] }
  | { equals: Json; case?: TextOptions['case'] }
  | { words: Bounds }
  | { chars: Bounds }
  | { near: { value: number | string; within: number | string } }
  | { schema: string | URL | JsonObject };

export type ClauseDefinition<A = Artifact, C = Context> = { id: string; description?: string } & (
  | ({ at?: string } & AimedRule)
  | { holds: (artifact: A, context: C) => boolean; violations?: readonly ViolationDefinition<A, C>[] }
  | { violations: readonly ViolationDefinition<A, C>[]; holds?: undefined }
);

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
