import type { Json } from '../../base/json.js';
import type { Label } from '../labels.js';
import type { Leeway } from '../types.js';

/** A document whose verdict the schema has fixed, from which a control is made. */
export interface SchemaCandidate {
  /** The keyword that it aims at. A known-bad breaks this one and no other. */
  pointer: string | null;
  value: Json;
  /** The valid document that it was made from. */
  base: Json;
  expect: 'pass' | 'fail';
  kind: 'clause' | 'probe' | 'known-good';
  label: Label;
  leeway?: Leeway;
  /** The document one step inside the bound. */
  neighbour?: Json;
}
