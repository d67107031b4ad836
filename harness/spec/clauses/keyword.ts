import type { Json } from '../../base/json.js';
import { brokenKeywords } from '../schema/evaluate.js';
import type { SchemaBundle } from '../types.js';
import type { DataOf, Surroundings, Test } from './kind.js';

export function keyword({ schema, pointer }: DataOf<'keyword'>, { schemas }: Surroundings): Test {
  const bundle = schemas[schema] as SchemaBundle;
  return (part, _context, validations) => {
    const byPart = validations.get(bundle) ?? new Map<Json, ReadonlySet<string>>();
    const broken = byPart.get(part) ?? brokenKeywords(bundle, part);
    validations.set(bundle, byPart.set(part, broken));
    return !broken.has(pointer);
  };
}
