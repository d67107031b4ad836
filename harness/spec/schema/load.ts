import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Ajv } from 'ajv';
import { MustfailError } from '../../base/error.js';
import { jsonText, parseExact } from '../../base/exact-json.js';
import { isObject, type Json } from '../../base/json.js';
import { compiledSchema } from '../../base/stored.js';
import type { SchemaBundle } from '../types.js';
import { createAjv } from './ajv.js';
import { type Draft, draftOf } from './drafts.js';
import { buildGraph } from './graph.js';
import { readDocument } from './read.js';
import { openDocuments } from './references.js';

const MAX_FILES = 200;

/** Reads a JSON Schema, in JSON or YAML, with every local file that it refers to. */
export function loadSchema(file: string): SchemaBundle {
  const root = readDocument(file, 'schema');
  try {
    return bundleSchema(root, dirname(file));
  } catch (cause) {
    throw cause instanceof MustfailError ? new MustfailError('input', `${file}: ${cause.message}`, { cause }) : cause;
  }
}

/** Checks a schema and gathers the files that it refers to, which are relative to `folder`. */
export function bundleSchema(written: Json, folder: string): SchemaBundle {
  const root = withDoubleLimits(written);
  const files = new Map<string, Json>();

  function read(name: string, inherited: Draft): Json | undefined {
    const path = join(folder, name);
    const document =
      files.get(name) ??
      metaSchemaAt(name) ??
      (existsSync(path) ? withDoubleLimits(readDocument(path, 'schema')) : undefined);
    if (document === undefined || files.has(name)) return document;
    if (files.size === MAX_FILES) {
      throw new MustfailError('input', `It refers to more than the limit of ${MAX_FILES} files. Join some of them.`);
    }
    checkSchema(document, draftOf(document, name, inherited), `${name}#`);
    files.set(name, document);
    return document;
  }

  checkSchema(root, draftOf(root, ''), '#');
  // A reference may lead under a keyword that the meta-schema knows nothing of.
  buildGraph(openDocuments(root, read), ({ schema, resource, pointer }) =>
    checkSchema(schema, resource.draft, pointer),
  );
  return { root, files: Object.fromEntries(files) };
}

/**
 * A long integer stays exact in a `const` or an `enum`. As a limit it is read as a double, because stored digests were
 * made so of the many schemas that bound an integer by 2^63 - 1.
 */
function withDoubleLimits(schema: Json): Json {
  const isLimit = /^(?:exclusive)?m(?:in|ax|ultipleOf)|^default$/i;
  return parseExact(
    jsonText(schema, 0, (key, part) => (typeof part === 'bigint' && isLimit.test(key) ? Number(part) : part)),
  );
}

const holders = new Map<Draft, Ajv>();

function holderOf(draft: Draft): Ajv {
  const ajv = holders.get(draft) ?? createAjv(draft);
  holders.set(draft, ajv);
  return ajv;
}

/** Refuses a schema that its draft's meta-schema rejects, unless for an annotation, which decides no verdict. */
function checkSchema(schema: Json, draft: Draft, pointer: string): void {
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
function metaSchemaAt(address: string): Json | undefined {
  const draft = /^json-schema\.org\/draft[-/](07|2019-09|2020-12)\//.exec(address)?.[1] as Draft | undefined;
  const scheme = draft === '07' ? 'http' : 'https';
  return draft && (holderOf(draft).schemas[`${scheme}://${address}`]?.schema as Json | undefined);
}

const ANNOTATIONS = new Set(['title', 'description', '$comment', 'examples', 'deprecated', 'readOnly', 'writeOnly']);
const HOLDS_VALUES = /^(enum|const|default)$/;
const HOLDS_NAMES = /^(properties|patternProperties|definitions|\$defs|dependen(cies|tSchemas|tRequired))$/;

/** The schema less the keywords that only describe it. A property that is named like one of them stays. */
function withoutAnnotations(schema: Json): Json {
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
