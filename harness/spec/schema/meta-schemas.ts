import type { Ajv } from 'ajv';
import { compiledSchema } from '../../base/compiled.js';
import { MustfailError } from '../../base/error.js';
import { isObject, type Json } from '../../base/json.js';
import { createAjv } from './ajv.js';
import { withoutAnnotations } from './annotations.js';
import type { Draft } from './drafts.js';

const holders = new Map<Draft, Ajv>();

function holderOf(draft: Draft): Ajv {
  const ajv = holders.get(draft) ?? createAjv(draft);
  holders.set(draft, ajv);
  return ajv;
}

/** Refuses a schema that its draft's meta-schema rejects, unless for an annotation, which decides no verdict. */
export function checkSchema(schema: Json, draft: Draft, pointer: string): void {
  if (typeof schema === 'boolean') return;
  if (!isObject(schema))
    throw new MustfailError('input', `${pointer} must be an object, true or false to be a schema.`);
  const { $schema: _, ...keywords } = schema;
  const validate = compiledSchema(`draft-${draft}`);
  if (validate(keywords) || validate(withoutAnnotations(keywords))) return;
  const [deepest] = (validate.errors ?? []).toSorted((a, b) => b.instancePath.length - a.instancePath.length);
  const allowed = deepest?.params.allowedValues ? ` (${deepest.params.allowedValues.join(', ')})` : '';
  throw new MustfailError(
    'input',
    `${pointer}${deepest?.instancePath} ${deepest?.message}${allowed} in draft ${draft}. ` +
      'Correct it, or name the right draft in "$schema".',
  );
}

/** Ajv's copy of a meta-schema, by an address such as `json-schema.org/draft-07/schema`. */
export function metaSchemaAt(address: string): Json | undefined {
  const draft = /^json-schema\.org\/draft[-/](07|2019-09|2020-12)\//.exec(address)?.[1] as Draft | undefined;
  const scheme = draft === '07' ? 'http' : 'https';
  return draft && (holderOf(draft).schemas[`${scheme}://${address}`]?.schema as Json | undefined);
}
