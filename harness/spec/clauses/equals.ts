import { isObject, type Json } from '../../base/json.js';
import { fillValue, textOf } from '../text/template.js';
import type { DataOf, Surroundings, Test } from './kind.js';

export function equals(data: DataOf<'equals'>, { artifact }: Surroundings): Test {
  return (part, context) => {
    const value = fillValue(data.value, context);
    // A text artifact could never equal a number, so there the value counts as it is written.
    return same(part, artifact === 'text' ? textOf(value) : value, data.case === 'any');
  };
}

/** Equality of JSON values: the order of keys does not count, and the order of items does. */
export function same(a: Json | undefined, b: Json | undefined, anyCase = false): boolean {
  if (Array.isArray(a) && Array.isArray(b)) {
    return a.length === b.length && a.every((item, index) => same(item, b[index], anyCase));
  }
  if (isObject(a) && isObject(b)) {
    const keys = Object.keys(a);
    return (
      keys.length === Object.keys(b).length &&
      keys.every((key) => Object.hasOwn(b, key) && same(a[key], b[key], anyCase))
    );
  }
  return anyCase && typeof a === 'string' && typeof b === 'string' ? a.toLowerCase() === b.toLowerCase() : a === b;
}
