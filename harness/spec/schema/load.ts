import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { MustfailError } from '../../base/error.js';
import type { Json } from '../../base/json.js';
import type { SchemaBundle } from '../types.js';
import { type Draft, draftOf } from './drafts.js';
import { buildGraph } from './graph.js';
import { MAX_FILES } from './limits.js';
import { checkSchema, metaSchemaAt } from './meta-schemas.js';
import { readDocument } from './read.js';
import { openDocuments } from './references.js';

/** Reads a JSON Schema, in JSON or YAML, with every local file that it refers to. */
export function loadSchema(file: string): SchemaBundle {
  const root = readDocument(file);
  try {
    return bundleSchema(root, dirname(file));
  } catch (cause) {
    throw cause instanceof MustfailError ? new MustfailError('input', `${file}: ${cause.message}`, { cause }) : cause;
  }
}

/** Checks a schema and gathers the files that it refers to, which are relative to `folder`. */
export function bundleSchema(root: Json, folder: string): SchemaBundle {
  const files = new Map<string, Json>();

  function read(name: string, inherited: Draft): Json | undefined {
    const path = join(folder, name);
    const document = files.get(name) ?? metaSchemaAt(name) ?? (existsSync(path) ? readDocument(path) : undefined);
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
