export { type ErrorCode, MustfailError } from './base/error.js';
export type { Json, JsonObject } from './base/json.js';
export type { Random, Seed } from './base/random.js';
