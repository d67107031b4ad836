import { isObject, type Json } from '../../base/json.js';

const ANNOTATIONS = new Set(['title', 'description', '$comment', 'examples', 'deprecated', 'readOnly', 'writeOnly']);
const HOLDS_VALUES = /^(enum|const|default)$/;
const HOLDS_NAMES = /^(properties|patternProperties|definitions|\$defs|dependen(cies|tSchemas|tRequired))$/;

/** The schema less the keywords that only describe it. A property that is named like one of them stays. */
export function withoutAnnotations(schema: Json): Json {
  if (Array.isArray(schema)) return schema.map(withoutAnnotations);
  if (!isObject(schema)) return schema;
  const kept = Object.entries(schema).filter(([keyword]) => !ANNOTATIONS.has(keyword));
  return Object.fromEntries(kept.map(([keyword, argument]) => [keyword, argumentOf(keyword, argument)]));
}

function argumentOf(keyword: string, argument: Json): Json {
  if (HOLDS_VALUES.test(keyword)) return argument;
  if (!HOLDS_NAMES.test(keyword) || !isObject(argument)) return withoutAnnotations(argument);
  return Object.fromEntries(Object.entries(argument).map(([name, part]) => [name, withoutAnnotations(part)]));
}
