import type { Json, JsonObject } from '../base/json.js';
import type { Rule } from './clause-kinds.js';

/** The text or JSON being checked and delivered. */
export type Artifact = Json;

/** The trusted facts that an artifact is checked against. */
export type Context = JsonObject;

export interface Example {
  artifact: Json;
  context: JsonObject;
}

/** A JSON Schema with the local files that it refers to, by their path relative to it. */
export interface SchemaBundle {
  root: Json;
  files: Record<string, Json>;
}

/** A violation of absence cites no span. */
export interface Violation {
  clause: string;
  /** The offending text, as it stands in the artifact. */
  span?: string;
}

/** `at` aims the rule at one part of a JSON artifact; a `*` step stands for every item of a list. */
export type ClauseData = { id: string; at?: string } & Rule;

export interface Clause {
  readonly id: string;
  readonly data: ClauseData;
  /** `null` if the clause holds. A part that is missing or of the wrong type breaks it. */
  check(artifact: Artifact, context: Context): Violation | null;
  /** The same clause with some of its data changed, for a mutant to evaluate. */
  with(changes: Partial<ClauseData>): Clause;
}

/** A shape to keep, a pattern to draw from, or a list to pick from. */
export type Vary = 'shape' | { pattern: string } | { oneOf: Json[] };

/** A spec with every file and default resolved: what a plan stores, and what its digest covers. */
export interface SpecData {
  id: string;
  version: number | string;
  artifact: 'text' | 'json';
  clauses: ClauseData[];
  schemas: Record<string, SchemaBundle>;
  vary: Record<string, Vary>;
  /** Harmless variations of a known-good artifact that this spec switches off, as `{ name: false }`. */
  variations: Record<string, boolean>;
  /** Known-good. There is at least one. */
  examples: Example[];
}

/** How a verifier names the check that it made. */
export interface CheckName {
  id: string;
  version: number | string;
  /** The context names that the clauses use, sorted. */
  inputs: string[];
}

export interface Spec {
  readonly data: SpecData;
  readonly digest: string;
  readonly check: CheckName;
  readonly clauses: readonly Clause[];
  /** The clauses that an artifact breaks, in the spec's order. */
  violations(artifact: Artifact, context: Context): Violation[];
}
