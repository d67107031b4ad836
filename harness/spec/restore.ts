import { createSpec } from './create.js';
import type { Spec, SpecData } from './types.js';

/** The spec that evidence stored, with the same digest. Evidence keeps no code, so its function clauses always hold. */
export function restoreSpec(data: SpecData): Spec {
  return createSpec(data, new Map());
}
