import { isObject, type Json, type JsonObject } from '../../base/json.js';

const HOLD_BY_NAME = new Set([
  '$defs',
  'definitions',
  'dependencies',
  'dependentSchemas',
  'patternProperties',
  'properties',
]);
const HOLD_DATA = new Set(['const', 'default', 'dependentRequired', 'enum', 'examples']);

/** The objects directly inside a schema that may be schemas, with their paths. A `$ref` may aim at unknown keywords. */
export function subschemasOf(schema: JsonObject): [string[], JsonObject][] {
  const parts = Object.entries(schema).flatMap(([keyword, held]): [string[], Json][] => {
    if (HOLD_DATA.has(keyword)) return [];
    if (!Array.isArray(held) && !(isObject(held) && HOLD_BY_NAME.has(keyword))) return [[[keyword], held]];
    return Object.entries(held).map(([step, part]) => [[keyword, step], part]);
  });
  return parts.filter((part): part is [string[], JsonObject] => isObject(part[1]));
}
