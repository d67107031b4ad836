import Big from 'big.js';
import { MustfailError, messageOf } from '../../base/error.js';
import { isObject, type Json, type JsonObject } from '../../base/json.js';
import { compilePattern, type Pattern } from '../pattern.js';
import { countsOf } from '../text/length.js';
import { formatTest, mayBeAccepted } from './formats.js';
import { identityOf, type Kind, kindOf, kindsNamed, sizeOf } from './values.js';

/** A keyword that judges a value with no help from a subschema, or one entry of `required`. */
export interface Assertion {
  pointer: string;
  keyword: string;
  argument: Json;
  holds: Test;
}

type Test = (value: Json) => boolean;

/** Gives `undefined` where the argument makes the keyword assert nothing, as in `minItems: 0`. */
type TestMaker = (argument: Json, pointer: string) => Test | undefined;

const onNumbers =
  (holds: (value: number, limit: number) => boolean): TestMaker =>
  (limit) =>
  (value) =>
    (typeof value !== 'number' && typeof value !== 'bigint') || holds(value as number, Number(limit));

/** A limit past 2^53 has been rounded, so the value is too. Below that, `<` compares a BigInt exactly. */
const onLimit = (holds: (value: number, limit: number) => boolean): TestMaker =>
  onNumbers((value, limit) => holds(Math.abs(limit) > 2 ** 53 ? Number(value) : value, limit));

const atLeast =
  (kind: Kind): TestMaker =>
  (limit) =>
    limit === 0 ? undefined : (value) => kindOf(value) !== kind || sizeOf(value) >= Number(limit);

const atMost =
  (kind: Kind): TestMaker =>
  (limit) =>
  (value) =>
    kindOf(value) !== kind || sizeOf(value) <= Number(limit);

function among(allowed: Json): Test {
  const identities = new Set((allowed as Json[]).map(identityOf));
  const kinds = new Set((allowed as Json[]).map(kindOf));
  return (value) => kinds.has(kindOf(value)) && identities.has(identityOf(value));
}

function dependents(argument: Json): Test | undefined {
  const lists = dependentNames(argument);
  if (lists.length === 0) return undefined;
  return (value) =>
    !isObject(value) ||
    lists.every(([name, needs]) => !Object.hasOwn(value, name) || needs.every((need) => Object.hasOwn(value, need)));
}

/** The entries of `dependencies` or `dependentRequired` that list names. */
export function dependentNames(argument: Json): [string, string[]][] {
  return Object.entries(argument as JsonObject).filter(
    (entry): entry is [string, string[]] => Array.isArray(entry[1]) && entry[1].length > 0,
  );
}

const TESTS: Record<string, TestMaker> = {
  type(type) {
    const kinds = kindsNamed(type);
    return (value) => kinds.includes(kindOf(value));
  },
  enum: among,
  const: (only) => among([only]),
  minimum: onLimit((value, limit) => value >= limit),
  maximum: onLimit((value, limit) => value <= limit),
  exclusiveMinimum: onLimit((value, limit) => value > limit),
  exclusiveMaximum: onLimit((value, limit) => value < limit),
  multipleOf: onNumbers((value, unit) => Math.abs(Number(value)) !== Infinity && Big(value).mod(unit).eq(0)),
  minLength: atLeast('string'),
  maxLength: atMost('string'),
  pattern(source, pointer) {
    const matches = patternTest(String(source), pointer);
    return (value) => typeof value !== 'string' || matches(value);
  },
  format: (name) => formatTest(String(name)),
  minItems: atLeast('array'),
  maxItems: atMost('array'),
  uniqueItems: (unique) =>
    unique ? (value) => !Array.isArray(value) || new Set(value.map(identityOf)).size === value.length : undefined,
  minProperties: atLeast('object'),
  maxProperties: atMost('object'),
  required: (name) => (value) => !isObject(value) || Object.hasOwn(value, String(name)),
  dependencies: dependents,
  dependentRequired: dependents,
};

export function assertionsOf(keywords: JsonObject, schemaPointer: string): Assertion[] {
  return Object.entries(keywords).flatMap(([keyword, written]) => {
    const at = (pointer: string, argument: Json): Assertion[] => {
      const holds = Object.hasOwn(TESTS, keyword) ? TESTS[keyword]?.(argument, pointer) : undefined;
      return holds ? [{ pointer, keyword, argument, holds }] : [];
    };
    const pointer = `${schemaPointer}/${keyword}`;
    if (keyword === 'required') return (written as Json[]).flatMap((name, index) => at(`${pointer}/${index}`, name));
    // OpenAPI's `nullable` is honoured, as Ajv honours it.
    return at(pointer, keyword === 'type' && keywords.nullable === true ? [written, 'null'].flat() : written);
  });
}

/** How validators differ: the `widest` reading accepts what any fair one may, the `narrowest` what all of them do. */
export type Reading = 'widest' | 'narrowest';

export function hasReadings(pointer: string): boolean {
  return /\/(?:format|minLength|maxLength|anyOf|oneOf)$/.test(pointer);
}

/** zod and JavaScript's `length` count an emoji as two characters, and some validators count what a reader sees. */
export function holdsUnder(reading: Reading, { keyword, argument, holds }: Assertion, value: Json): boolean {
  if (keyword === 'format') return holds(value) || (reading === 'widest' && mayBeAccepted(String(argument), value));
  if (typeof value !== 'string' || (keyword !== 'minLength' && keyword !== 'maxLength')) return holds(value);
  const limit = Number(argument);
  const within = (count: number): boolean => (keyword === 'minLength' ? count >= limit : count <= limit);
  const counts = countsOf(value, limit);
  return reading === 'widest' ? counts.some(within) : counts.every(within);
}

/** The schema `false`, which is a clause under its own pointer. */
export function refusal(pointer: string): Assertion {
  return { pointer, keyword: 'false', argument: false, holds: () => false };
}

const REMEMBERED = 1000;

/** Remembers its answers: a guarded match is costly, and controls differ from their example in one place only. */
export function patternTest(source: string, pointer: string): (text: string) => boolean {
  const pattern = compiled(source, pointer);
  const answers = new Map<string, boolean>();
  return (text) => {
    const answer = answers.get(text) ?? pattern.test(text);
    if (answers.size >= REMEMBERED) answers.clear();
    if (text.length <= REMEMBERED) answers.set(text, answer);
    return answer;
  };
}

function compiled(source: string, pointer: string): Pattern {
  try {
    return compilePattern(source);
  } catch (cause) {
    throw new MustfailError('input', `${pointer}: ${messageOf(cause)}`, { cause });
  }
}
