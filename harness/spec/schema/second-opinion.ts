import type { ValidateFunction } from 'ajv';
import { holdsLongInteger, jsonText, withDoubles } from '../../base/exact-json.js';
import { isObject, type Json } from '../../base/json.js';
import { pointerOf } from '../../base/pointer.js';
import type { SchemaBundle } from '../types.js';
import { createAjv } from './ajv.js';
import { draftOf } from './drafts.js';
import { graphOf } from './graph.js';

type Accepts = (value: Json) => boolean;

const NAMING = new Set(['$id', 'id', '$schema', '$anchor']);
const opinions = new WeakMap<SchemaBundle, Accepts | undefined>();

/** Ajv's verdict, or `undefined` for a schema that Ajv cannot compile or run, such as one that mixes drafts. */
export function secondOpinion(bundle: SchemaBundle): Accepts | undefined {
  if (!opinions.has(bundle)) {
    const validate = compile(bundle);
    // Ajv reads a second argument as its own state, and `every` passes an index there. It takes a BigInt for no number.
    opinions.set(bundle, validate && ((value) => validate(holdsLongInteger(value) ? withDoubles(value) : value)));
  }
  return opinions.get(bundle);
}

/** The pointer of the deepest part of a document that Ajv objects to. It is empty for the whole, or with no Ajv. */
export function faultyPart(bundle: SchemaBundle, document: Json): string {
  const validate = compile(bundle);
  const parts =
    validate?.(withDoubles(document)) === false ? (validate.errors ?? []).map(({ instancePath }) => instancePath) : [];
  return parts.toSorted((a, b) => b.split('/').length - a.split('/').length)[0] ?? '';
}

function compile(bundle: SchemaBundle): ValidateFunction | undefined {
  const options = { validateSchema: false, meta: false, inlineRefs: false, allErrors: true, messages: false };
  try {
    return createAjv(draftOf(bundle.root, ''), options).compile(asOneDocument(bundle));
  } catch {
    return undefined;
  }
}

/** The bundle with its files under `$files`, and each `$ref` as a pointer from the top. */
function asOneDocument(bundle: SchemaBundle): object {
  const { links } = graphOf(bundle);
  const documents = { root: bundle.root, ...bundle.files };
  const text = jsonText(documents, 0, (name, value) => {
    if (NAMING.has(name) && typeof value === 'string') return undefined;
    const target = links.get(value as Json);
    if (!target || !isObject(value)) return value;
    const { file } = target.resource;
    const pointer = pointerOf(['$files', file || 'root']) + target.pointer.slice(file.length + 1);
    return { ...value, $ref: `#${pointer.split('/').map(encodeURIComponent).join('/')}` };
  });
  return { $ref: '#/$files/root', $files: JSON.parse(text) };
}
