// The one list of sources. Each has a folder here, whose `kind.ts` says how a user asks for it.

import type { SourceKind } from '../audit/source.js';
import { type CasesOptions, cases } from './cases/kind.js';
import { type CodeOptions, code } from './code/kind.js';
import type { CodeFacts, CodeFigures } from './code/types.js';
import { type DatasetOptions, dataset } from './dataset/kind.js';
import type { DatasetFacts, DatasetFigures } from './dataset/types.js';
import { type PairsOptions, pairs, scale } from './ratings/kind.js';
import { type RolloutsOptions, rollouts } from './rollouts/kind.js';
import type { RolloutsFacts, RolloutsFigures } from './rollouts/types.js';
import { type SchemaOptions, schema } from './schema/kind.js';
import { type SpecOptions, spec } from './spec/kind.js';
import type { TaskFacts, TaskFigures } from './task/facts.js';
import { solution, type TaskOptions, task } from './task/kind.js';

const KINDS = {
  spec,
  schema,
  scale,
  cases,
  pairs,
  code,
  dataset,
  rollouts,
  task,
  solution,
};

export type SourceName = keyof typeof KINDS;
export const SOURCES: Record<SourceName, SourceKind> = KINDS;

export interface SourceOptions
  extends SpecOptions,
    SchemaOptions,
    CasesOptions,
    PairsOptions,
    DatasetOptions,
    RolloutsOptions,
    CodeOptions,
    TaskOptions {}

/** The facts of the kinds of remark that one source alone makes. */
export interface SourceFacts extends DatasetFacts, RolloutsFacts, CodeFacts, TaskFacts {}

/** What a source adds to its reports. */
export interface SourceFigures {
  dataset?: DatasetFigures;
  rollouts?: RolloutsFigures;
  code?: CodeFigures;
  tasks?: TaskFigures;
}
