import { specOfSchema } from '../../spec/of-schema.js';
import { drawing, sourceOfSpecs } from '../spec/source.js';

/** Each keyword of a JSON Schema is a clause, and the documents that it accepts are the examples. */
export const schemaSource = sourceOfSpecs(async ({ schema, good = [] }) =>
  drawing(await specOfSchema(schema as string, good)),
);
