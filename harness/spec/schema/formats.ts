import { createRequire } from 'node:module';
import type { Format } from 'ajv';
import type { Json } from '../../base/json.js';

const require = createRequire(import.meta.url);

/** The test of a format as `ajv-formats` makes it, or `undefined` for one that it does not know or never fails. */
export function formatTest(name: string): ((value: Json) => boolean) | undefined {
  const { fullFormats } = require('ajv-formats/dist/formats.js') as { fullFormats: Record<string, Format> };
  const format = Object.hasOwn(fullFormats, name) ? fullFormats[name] : undefined;
  if (format === undefined || format === true || name === 'float' || name === 'double') return undefined;
  const { type = 'string', validate } = (
    typeof format === 'object' && 'validate' in format ? format : { validate: format }
  ) as {
    type?: string;
    validate: RegExp | ((value: Json) => boolean);
  };
  return (value) =>
    typeof value !== type || (validate instanceof RegExp ? validate.test(String(value)) : validate(value));
}
