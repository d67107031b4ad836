export { type AdapterResult, defineFramework, type Framework } from '../frameworks/define.js';
export type { AgentJob, CallTool } from '../frameworks/types.js';
export type { Script } from '../recorder/types.js';
export { type ErrorCode, MustfailError } from './base/error.js';
export type { Json, JsonObject } from './base/json.js';
export type { Random, Seed } from './base/random.js';
export { type Cell, type CellDefinition, defineCell } from './grid/cell.js';
export { defineMutant, type Mutant, type MutantDefinition, type VerifierParts } from './grid/mutant.js';
export { defineTask, type Task, type TaskDefinition, type Tool } from './grid/task.js';
