import Big from 'big.js';
import { jsonText } from '../../base/exact-json.js';
import { isObject, type Json } from '../../base/json.js';

/** Every value has exactly one kind: JSON Schema's `number` is `integer` or `fraction`. */
export type Kind = 'string' | 'integer' | 'fraction' | 'boolean' | 'object' | 'array' | 'null';

export const KINDS: readonly Kind[] = ['string', 'integer', 'fraction', 'boolean', 'object', 'array', 'null'];

export function kindOf(value: Json): Kind {
  if (value === null) return 'null';
  if (Array.isArray(value)) return 'array';
  if (typeof value === 'number') return Number.isInteger(value) ? 'integer' : 'fraction';
  return typeof value === 'bigint' ? 'integer' : (typeof value as Kind);
}

export function kindsNamed(type: Json): Kind[] {
  return [type].flat().flatMap((name) => (name === 'number' ? ['integer', 'fraction'] : [name as Kind]));
}

/** A text that two values share exactly when JSON Schema calls them equal. */
export function identityOf(value: Json): string {
  if (Array.isArray(value)) return `[${value.map(identityOf).join()}]`;
  // From here on JavaScript writes a number with an exponent, and a long integer has none.
  if (typeof value === 'number' && Math.abs(value) >= 1e21 && Number.isFinite(value)) return new Big(value).toFixed();
  if (!isObject(value)) return jsonText(value);
  const entries = Object.entries(value).map(([name, part]) => `${JSON.stringify(name)}:${identityOf(part)}`);
  return `{${entries.sort().join()}}`;
}

/** Strings are measured in code points. */
export function sizeOf(value: Json): number {
  if (typeof value === 'string') return [...value].length;
  return Array.isArray(value) ? value.length : Object.keys(value ?? {}).length;
}
