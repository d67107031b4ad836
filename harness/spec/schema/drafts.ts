import { MustfailError } from '../../base/error.js';
import { isObject, type Json, type JsonObject } from '../../base/json.js';

export type Draft = '07' | '2019-09' | '2020-12';

const DRAFTS: Record<string, Draft> = {
  'json-schema.org/draft-07/schema': '07',
  'json-schema.org/draft/2019-09/schema': '2019-09',
  'json-schema.org/draft/2020-12/schema': '2020-12',
};

const SINCE_2019 = [
  'dependentRequired',
  'dependentSchemas',
  'minContains',
  'maxContains',
  'unevaluatedItems',
  'unevaluatedProperties',
];

const FOREIGN: Record<Draft, string[]> = {
  '07': [...SINCE_2019, 'prefixItems', '$recursiveRef', '$dynamicRef'],
  '2019-09': ['prefixItems', '$dynamicRef'],
  '2020-12': ['additionalItems', '$recursiveRef'],
};

/** A document that names no draft has its referrer's, or else the oldest that knows all its keywords. */
export function draftOf(document: Json, place: string, inherited?: Draft): Draft {
  const named = isObject(document) ? document.$schema : undefined;
  if (named === undefined) return inherited ?? oldestFitting(document);
  const address = String(named).replace(/^https?:\/\/|#$/g, '');
  if (Object.hasOwn(DRAFTS, address)) return DRAFTS[address] as Draft;
  throw new MustfailError(
    'input',
    `${place}#/$schema is ${JSON.stringify(named)}, but only drafts 07, 2019-09 and 2020-12 are read. ` +
      'Convert the schema and set "$schema" to one of them, such as "http://json-schema.org/draft-07/schema#".',
  );
}

/** The schema without the keywords of other drafts, which its own draft ignores. */
export function keywordsIn(schema: JsonObject, draft: Draft): JsonObject {
  return Object.fromEntries(Object.entries(schema).filter(([keyword]) => !FOREIGN[draft].includes(keyword)));
}

function oldestFitting(document: Json): Draft {
  const uses = (schema: Json, keywords: string[]): boolean =>
    isObject(schema) &&
    (keywords.some((keyword) => keyword in schema) || subschemasOf(schema).some(([, part]) => uses(part, keywords)));
  return (['07', '2019-09'] as const).find((draft) => !uses(document, FOREIGN[draft])) ?? '2020-12';
}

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
