import { basename } from 'node:path';
import { MustfailError } from '../base/error.js';
import { restoreSpec } from './restore.js';
import { keywordPointers } from './schema/keywords.js';
import { loadSchema } from './schema/load.js';
import { readDocument } from './schema/read.js';
import { faultyPart } from './schema/second-opinion.js';
import type { Spec } from './types.js';

const SCHEMA = 'schema';

/** The spec that a JSON Schema stands for, with a clause a keyword and the documents in `goodFiles` as its examples. */
export async function specOfSchema(schemaFile: string, goodFiles: readonly string[]): Promise<Spec> {
  const bundle = loadSchema(schemaFile);
  const pointers = keywordPointers(bundle);
  if (pointers.length === 0) {
    throw new MustfailError('input', `${schemaFile}: The schema accepts everything. Give it a keyword such as "type".`);
  }
  if (goodFiles.length === 0) throw new MustfailError('usage', 'Give at least one document that the schema accepts.');
  const spec = restoreSpec({
    id: basename(schemaFile).replace(/(\.schema)?\.\w+$/, '') || SCHEMA,
    version: 1,
    artifact: 'json',
    clauses: pointers.map((pointer) => ({ id: pointer, kind: 'keyword', schema: SCHEMA, pointer })),
    schemas: { [SCHEMA]: bundle },
    vary: {},
    variations: {},
    examples: goodFiles.map((file) => ({ artifact: readDocument(file, 'example'), context: {} })),
  });
  for (const [index, { artifact, context }] of spec.data.examples.entries()) {
    const broken = spec.violations(artifact, context).map(({ clause }) => clause);
    if (broken.length === 0) continue;
    const part = faultyPart(bundle, artifact);
    throw new MustfailError(
      'input',
      `${goodFiles[index]}: This document breaks ${broken.slice(0, 5).join(', ')} of ${schemaFile}. ` +
        (part && `Look at ${part}. `) +
        'An example must be known-good, so correct it or the schema.',
    );
  }
  return spec;
}
