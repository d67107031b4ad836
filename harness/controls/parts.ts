import { isDeepStrictEqual } from 'node:util';
import { isObject, type Json } from '../base/json.js';

export type Path = readonly (string | number)[];

export function partAt(document: Json | undefined, [step, ...rest]: Path): Json | undefined {
  if (step === undefined) return document;
  if (Array.isArray(document)) return partAt(document[Number(step)], rest);
  return isObject(document) && Object.hasOwn(document, step) ? partAt(document[step], rest) : undefined;
}

/** A copy with one part replaced, or removed if `value` is `undefined`. What is not on the path is shared. */
export function withPart(document: Json, [step, ...rest]: Path, value: Json | undefined): Json {
  if (step === undefined) return value ?? null;
  const part = rest.length === 0 ? value : withPart(partAt(document, [step]) ?? {}, rest, value);
  if (Array.isArray(document)) return document.toSpliced(Number(step), 1, ...(part === undefined ? [] : [part]));
  if (!isObject(document)) return document;
  if (part !== undefined) return { ...document, [step]: part };
  return Object.fromEntries(Object.entries(document).filter(([key]) => key !== String(step)));
}

/** As `withPart` for many parts, of which none is inside another. Each list or object is copied once. */
export function withParts(document: Json, changes: readonly [Path, Json][]): Json {
  const whole = changes.find(([path]) => path.length === 0);
  if (whole) return whole[1];
  const below = new Map<string, [Path, Json][]>();
  for (const [[step, ...rest], value] of changes) {
    const group = below.get(String(step)) ?? [];
    below.set(String(step), group);
    group.push([rest, value]);
  }
  const changed = (part: Json, step: string | number): Json => {
    const group = below.get(String(step));
    return group ? withParts(part, group) : part;
  };
  if (Array.isArray(document)) return document.map(changed);
  if (!isObject(document)) return document;
  return Object.fromEntries(Object.entries(document).map(([key, part]) => [key, changed(part, key)]));
}

/** Every part of a value with its path, the outer ones first. */
export function* everyPart(document: Json): Generator<[Path, Json]> {
  const queue: [Path, Json][] = [[[], document]];
  for (const [path, value] of queue) {
    yield [path, value];
    if (typeof value !== 'object' || value === null) continue;
    for (const [step, part] of Object.entries(value)) queue.push([[...path, step], part]);
  }
}

/** The path of the smallest part that holds all that differs between two values. */
export function difference(a: Json | undefined, b: Json | undefined): Path {
  if (!(isObject(a) && isObject(b)) && !(Array.isArray(a) && Array.isArray(b))) return [];
  const steps = [...new Set([...Object.keys(a), ...Object.keys(b)])];
  const [step, other] = steps.filter((key) => !isDeepStrictEqual(partAt(a, [key]), partAt(b, [key])));
  return step === undefined || other !== undefined ? [] : [step, ...difference(partAt(a, [step]), partAt(b, [step]))];
}
