import { isObject, type Json } from '../base/json.js';
import { pathOf } from '../base/pointer.js';
import { COST, spend } from './budget.js';
import { identityOf } from './schema/values.js';

export interface Part {
  path: (string | number)[];
  /** `undefined` where the artifact has no such part. */
  value: Json | undefined;
}

/** The parts of an artifact that a clause's `at` aims at. A `*` step stands for every item of a list. */
export function partsAt(artifact: Json, at = ''): Part[] {
  return partsAlong(artifact, pathOf(at));
}

/** As `partsAt`, for a pointer that has been read once. */
export function partsAlong(artifact: Json, steps: readonly string[]): Part[] {
  let parts: Part[] = [{ path: [], value: artifact }];
  for (const step of steps) {
    parts = parts.length === 1 ? stepInto(parts[0] as Part, step) : parts.flatMap((part) => stepInto(part, step));
    spend(COST.value * parts.length);
  }
  return parts;
}

function stepInto({ path, value }: Part, step: string): Part[] {
  if (Array.isArray(value)) {
    if (step === '*') return value.map((item, index) => ({ path: [...path, index], value: item }));
    if (/^(0|[1-9]\d*)$/.test(step)) return [{ path: [...path, Number(step)], value: value[Number(step)] }];
  }
  const present = step !== '*' && isObject(value) && Object.hasOwn(value, step);
  return [{ path: [...path, step], value: present ? value[step] : undefined }];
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
  if (typeof a === 'bigint' || typeof b === 'bigint')
    return a !== undefined && b !== undefined && identityOf(a) === identityOf(b);
  return anyCase && typeof a === 'string' && typeof b === 'string' ? a.toLowerCase() === b.toLowerCase() : a === b;
}
