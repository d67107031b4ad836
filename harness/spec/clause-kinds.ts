import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { MustfailError } from '../base/error.js';
import { isObject, type Json, type JsonObject } from '../base/json.js';
import { readViolations, type ViolationDefinition } from './definition/examples.js';
import type { Field } from './definition/field.js';
import { type Bounds, readBounds, readNear, readPattern, readText, textOptions } from './definition/values.js';
import { same } from './parts.js';
import { compilePattern, type Pattern, trimmingsOf } from './pattern.js';
import { tellsCases } from './pattern-syntax.js';
import { hasReadings, type Reading } from './schema/assertions.js';
import { brokenKeywords } from './schema/evaluate.js';
import { keywordPointers } from './schema/keywords.js';
import { bundleSchema, loadSchema } from './schema/load.js';
import { identityOf } from './schema/values.js';
import { isLostToRounding, numbersInBand } from './text/band.js';
import { type FindOptions, findText, type TextOptions } from './text/find.js';
import { countCharacters, countGraphemes, countWords } from './text/length.js';
import { fillPattern, fillText, fillValue, namesIn, textOf } from './text/template.js';
import type { Example, SchemaBundle } from './types.js';

/** What a clause demands. Texts and values may hold `{{name}}`s from the context. Bounds are inclusive. */
export type Rule =
  | ({ kind: 'contains' | 'excludes'; text: string } & TextOptions)
  | { kind: 'matches'; pattern: string; case?: TextOptions['case'] }
  | { kind: 'equals'; value: Json; case?: TextOptions['case'] }
  | { kind: 'words' | 'chars'; min?: number; max?: number }
  /** `within` is an absolute distance, or a relative one such as `"2%"`. */
  | { kind: 'near'; value: number | string; within: number | string }
  /** One keyword of the JSON Schema that `SpecData.schemas` holds under `schema`. */
  | { kind: 'keyword'; schema: string; pointer: string }
  /** A rule that code cannot evaluate, known only by the user's bad artifacts. */
  | { kind: 'declared'; violations: Example[] }
  /** A rule written as a function. Evidence keeps its results, not its code. */
  | { kind: 'function'; violations?: Example[] };

/** A rule as a user writes it. */
export type RuleDefinition<A, C> =
  | ({ at?: string } & (
      | ({ contains: string } & TextOptions)
      | ({ excludes: string } & TextOptions)
      | { matches: string | RegExp; case?: TextOptions['case'] }
      | { equals: Json; case?: TextOptions['case'] }
      | { words: Bounds }
      | { chars: Bounds }
      | { near: { value: number | string; within: number | string } }
      | { schema: string | URL | JsonObject }
    ))
  | { holds: (artifact: A, context: C) => boolean; violations?: readonly ViolationDefinition<A, C>[] }
  | { violations: readonly ViolationDefinition<A, C>[]; holds?: undefined };

/** How one kind of clause is read and evaluated. Its edits are in `controls/edits/`. */
export interface ClauseKind<Kind extends Rule['kind'] = Rule['kind']> {
  /** The key under which a user writes the rule, then the keys that may stand beside it. */
  keys: [rule: string, ...options: string[]];
  /** One entry of `clauses` may stand for several rules, each with an id of its own. */
  read(rule: Field, clause: Field, reader: ClauseReader): (Rule & { id?: string })[];
  /** The values that may hold `{{name}}`s. */
  templates?(data: DataOf<Kind>): Json;
  test(data: DataOf<Kind>, surroundings: Surroundings): Test;
  /** The other ways in which a reasonable verifier may apply the rule, on matters that the spec leaves open. */
  readings?(data: DataOf<Kind>, surroundings: Surroundings): Test[];
  /** Why an example breaks the rule, said of the parts that it aims at. */
  complaint(data: DataOf<Kind>, parts: Json[], filled: (template: Json) => string): string;
}

export type DataOf<Kind extends Rule['kind']> = Rule & { id: string; kind: Kind };

export type Holds = (part: Json, context: JsonObject) => boolean;

/** What a rule may need beyond its own data. */
export interface Surroundings {
  artifact: 'text' | 'json';
  schemas: Record<string, SchemaBundle>;
  examples: Example[];
  /** The code of the function clauses, by id. One that is absent always holds. */
  functions: Map<string, Holds>;
}

/** The surroundings while a spec is read: a kind adds its schema or its function to them. */
export interface ClauseReader extends Surroundings {
  id: string;
  severalSchemas: boolean;
}

/** The keywords that each part breaks, kept for the span of one evaluation so that a schema is validated once. */
export type Validations = Map<string, Map<Json, ReadonlySet<string>>>;

/** `true` if the rule holds. Otherwise the offending text, or `false` if there is none to cite. */
export type Test = (part: Json, context: JsonObject, validations: Validations) => boolean | { span: string };

const contains: ClauseKind<'contains'> = {
  keys: ['contains', 'at', 'case', 'edges'],
  read: (rule, clause) => [{ kind: 'contains', text: readText(rule), ...textOptions(clause) }],
  templates: ({ text }) => text,
  test: (data) => (part, context) =>
    typeof part === 'string' && findText(part, fillText(data.text, context), data) !== undefined,
  readings: (data, surroundings) => looser(data).map((other) => contains.test(other, surroundings)),
  complaint: ({ text }, parts, filled) => notText(parts) ?? `lacks ${filled(text)}`,
};

const excludes: ClauseKind<'excludes'> = {
  keys: ['excludes', 'at', 'case', 'edges'],
  read: (rule, clause) => [{ kind: 'excludes', text: readText(rule), ...textOptions(clause) }],
  templates: ({ text }) => text,
  test: (data) => (part, context) => {
    if (typeof part !== 'string') return false;
    const span = findText(part, fillText(data.text, context), data);
    // Every text contains the empty one, but an empty context value leaves nothing to exclude.
    return span ? { span } : true;
  },
  readings: (data, surroundings) => looser(data).map((other) => excludes.test(other, surroundings)),
  complaint: ({ text }, parts, filled) => notText(parts) ?? `contains ${filled(text)}`,
};

const matches: ClauseKind<'matches'> = {
  keys: ['matches', 'at', 'case'],
  read: (rule, clause) => [{ kind: 'matches', ...readPattern(rule), ...textOptions(clause) }],
  templates: ({ pattern }) => pattern,
  test(data) {
    let last: { source: string; pattern: Pattern } | undefined;
    return (part, context) => {
      const source = fillPattern(data.pattern, context);
      if (last?.source !== source) last = { source, pattern: compilePattern(source, data.case === 'any' ? 'i' : '') };
      return typeof part === 'string' && last.pattern.test(part);
    };
  },
  readings(data, surroundings) {
    const standIns = Object.fromEntries(namesIn(data.pattern).map((name) => [name, name]));
    const isCaseOpen = !data.case && !tellsCases(compilePattern(fillPattern(data.pattern, standIns)).regex);
    const [exact, anyCase] = [data, { ...data, case: 'any' as const }].map((it) => matches.test(it, surroundings)) as [
      Test,
      Test,
    ];
    const trimmed: Test = (part, ...rest) =>
      typeof part === 'string' && trimmingsOf(part).some((text) => exact(text, ...rest));
    return isCaseOpen ? [anyCase, trimmed] : [trimmed];
  },
  complaint: ({ pattern }, parts) => notText(parts) ?? `does not match /${pattern}/`,
};

const equals: ClauseKind<'equals'> = {
  keys: ['equals', 'at', 'case'],
  read: (rule, clause) => [{ kind: 'equals', value: rule.json(), ...textOptions(clause) }],
  templates: ({ value }) => value,
  test: (data, surroundings) => (part, context) => {
    const value = fillValue(data.value, context);
    // A text artifact could never equal a number, so there the value counts as it is written.
    return same(part, surroundings.artifact === 'text' ? textOf(value) : value, data.case === 'any');
  },
  readings: (data, surroundings) => (data.case ? [] : [equals.test({ ...data, case: 'any' }, surroundings)]),
  complaint: ({ value }, _parts, filled) => `does not equal ${filled(value)}`,
};

const words: ClauseKind<'words'> = {
  keys: ['words', 'at'],
  read: (rule) => [{ kind: 'words', ...readBounds(rule) }],
  test: (data) => lengthTest(data, countWords),
  complaint: (_data, parts) => notText(parts) ?? `has ${parts.map(String).map(countWords).join(', ')} words`,
};

const chars: ClauseKind<'chars'> = {
  keys: ['chars', 'at'],
  read: (rule) => [{ kind: 'chars', ...readBounds(rule) }],
  test: (data) => lengthTest(data, countCharacters),
  // JavaScript and Java count an emoji as two characters, and Swift counts one with its skin tone as one.
  readings: (data) => [
    lengthTest(data, (text) => text.length),
    lengthTest(data, (text) => countGraphemes(text, data.max ?? data.min ?? 0)),
  ],
  complaint: (_data, parts) => notText(parts) ?? `has ${parts.map(String).map(countCharacters).join(', ')} characters`,
};

const near: ClauseKind<'near'> = {
  keys: ['near', 'at'],
  read: (rule) => [{ kind: 'near', ...readNear(rule) }],
  templates: ({ value, within }) => [value, within],
  test: (data) => (part, context) => numbersInBand(data, part, context).some((found) => found.length > 0),
  readings: (data) => [
    (part, context) =>
      numbersInBand(data, part, context).every((found) => found.length > 0) && !isLostToRounding(data, part, context),
  ],
  complaint: ({ value, within }, _parts, filled) => `has no number within ${filled(within)} of ${filled(value)}`,
};

const keyword: ClauseKind<'keyword'> = {
  keys: ['schema', 'at'],
  read(rule, _clause, { id, schemas, severalSchemas }) {
    const bundle = readSchema(rule);
    const pointers = rule.blame(() => keywordPointers(bundle));
    if (pointers.length === 0) rule.refuse('The schema accepts everything. Give it a keyword such as "type".');
    Object.defineProperty(schemas, id, { value: bundle, enumerable: true, configurable: true, writable: true });
    return pointers.map((pointer) => ({
      id: (severalSchemas ? id : '') + pointer,
      kind: 'keyword',
      schema: id,
      pointer,
    }));
  },
  test: (data, surroundings) => keywordTest(data, surroundings),
  readings: (data, surroundings) =>
    hasReadings(data.pointer)
      ? [keywordTest(data, surroundings, 'widest'), keywordTest(data, surroundings, 'narrowest')]
      : [],
  complaint: () => 'does not satisfy that keyword of the schema',
};

const byFunction: ClauseKind<'function'> = {
  keys: ['holds', 'violations'],
  read(rule, clause, reader) {
    const bad = clause.get('violations');
    const violations = bad.given && { violations: readViolations(bad, reader) };
    if (typeof rule.value !== 'function') rule.expected('a function, which only a spec in TypeScript can have');
    reader.functions.set(reader.id, rule.value as Holds);
    return [{ kind: 'function', ...violations }];
  },
  test: (data, surroundings) => (part, context) => {
    const holds = surroundings.functions.get(data.id);
    return holds === undefined || answerOf(data.id, () => holds(part, context));
  },
  complaint: () => 'makes "holds" return false or throw',
};

function answerOf(id: string, holds: () => unknown): boolean {
  let answer: unknown;
  try {
    answer = holds();
  } catch {
    // The function is written for well-formed artifacts, and probes are not: a wrong type breaks any clause.
    return false;
  }
  if (!(answer instanceof Promise)) return Boolean(answer);
  answer.catch(() => {});
  const problem = '"holds" returned a promise. It must return true or false at once.';
  throw new MustfailError('input', `Clause "${id}": ${problem}`);
}

const declared: ClauseKind<'declared'> = {
  keys: ['violations'],
  read: (rule, _clause, reader) => [{ kind: 'declared', violations: readViolations(rule, reader) }],
  /** Breaks on its declared artifacts. One that is also an example under another context breaks under its own alone. */
  test({ violations }, { examples }) {
    const contexts = new Map<string, JsonObject[]>();
    for (const { artifact, context } of violations) {
      const key = identityOf(artifact);
      contexts.set(key, [...(contexts.get(key) ?? []), context]);
    }
    return (artifact, context) => {
      const declaredUnder = contexts.get(identityOf(artifact));
      if (declaredUnder === undefined) return true;
      if (declaredUnder.some((other) => same(other, context))) return false;
      return examples.some((example) => same(example.artifact, artifact));
    };
  },
  complaint: () => 'is also listed among the violations',
};

/** A clause is of the first kind whose key it has, so `holds` with `violations` is a function clause. */
export const CLAUSE_KINDS: Record<Rule['kind'], ClauseKind> = {
  contains,
  excludes,
  matches,
  equals,
  words,
  chars,
  near,
  keyword,
  function: byFunction,
  declared,
};

/** The rule with case ignored, with whole words only, and with both, as far as it leaves them unset. */
function looser<Data extends FindOptions>(data: Data): Data[] {
  const byToken: Data[] = data.edges ? [] : [{ ...data, edges: 'word' }];
  const anyCase = data.case ? [] : [...byToken, data].map((other): Data => ({ ...other, case: 'any' }));
  return [...byToken, ...anyCase];
}

function lengthTest({ min = 0, max = Number.POSITIVE_INFINITY }: Bounds, count: (text: string) => number): Test {
  return (part) => {
    const length = typeof part === 'string' ? count(part) : Number.NaN;
    return min <= length && length <= max;
  };
}

function keywordTest({ schema, pointer }: DataOf<'keyword'>, { schemas }: Surroundings, reading?: Reading): Test {
  const key = `${reading} ${schema}`;
  return (part, _context, validations) => {
    const byPart = validations.get(key) ?? new Map<Json, ReadonlySet<string>>();
    const broken = byPart.get(part) ?? brokenKeywords(schemas[schema] as SchemaBundle, part, reading);
    validations.set(key, byPart.set(part, broken));
    return !broken.has(pointer);
  };
}

function notText(parts: Json[]): string | undefined {
  return parts.every((part) => typeof part === 'string') ? undefined : 'is not a text ("at" aims a clause at one)';
}

function readSchema(field: Field): SchemaBundle {
  const { value, origin } = field;
  if (isObject(value) && !(value instanceof URL)) {
    const root = field.json();
    return field.blame(() => bundleSchema(root, origin.folder));
  }
  const file = value instanceof URL ? fileURLToPath(value) : field.text('the name of a file, or a JSON Schema');
  return field.blame(() => loadSchema(resolve(origin.folder, file)));
}
