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
  return (given) => {
    const value = typeof given === 'bigint' ? Number(given) : given;
    return typeof value !== type || (validate instanceof RegExp ? validate.test(String(value)) : validate(value));
  };
}

const CLOCK = String.raw`(?:[01]\d|2[0-3]):[0-5]\d(?::(?:[0-5]\d|60)(?:[.,]\d+)?)?(?:z|[+-]\d\d(?::?\d\d)?)?`;
const isClock = (text: string): boolean => new RegExp(`^${CLOCK}$`, 'i').test(text);
const isMoment = (text: string): boolean =>
  /^.{10}[t ]/i.test(text) && formatTest('date')?.(text.slice(0, 10)) === true && isClock(text.slice(11));
const isAddress = (text: string): boolean => !/[%\\](?![\da-f]{2})/i.test(text) && URL.canParse(text);

/**
 * Well-known validators disagree at the edges of these formats: on a fraction of a second in a duration, a time with
 * no zone, a space or an accent in an address. Each test here accepts all that one of them may fairly accept.
 */
const WIDEST: Record<string, (text: string) => boolean> = {
  email: (text) => /^(?:[^\s@()\\]+|"[^"]*")@[^\s@()\\%]+$/.test(text),
  duration: (text) => /^[+-]?P(?!$)(?:-?\d+(?:[.,]\d+)?[YMWD])*(?:T(?:-?\d+(?:[.,]\d+)?[HMS])+)?$/i.test(text),
  time: isClock,
  'iso-time': isClock,
  'date-time': isMoment,
  'iso-date-time': isMoment,
  uri: isAddress,
  url: isAddress,
  hostname: (text) => /^[\p{L}\p{N}_][\p{L}\p{N}_.-]*$/u.test(text),
  ipv6: (text) => /^[^%]+%\w+$/.test(text) && formatTest('ipv6')?.(text.replace(/%.*/, '')) === true,
  uuid: (text) => /^\{?[\da-f]{8}(?:-?[\da-f]{4}){3}-?[\da-f]{12}\}?$/i.test(text),
};

/** Whether a validator other than `ajv-formats` may fairly accept the value. */
export function mayBeAccepted(format: string, value: Json): boolean {
  return typeof value === 'string' && Object.hasOwn(WIDEST, format) && WIDEST[format]?.(value) === true;
}
