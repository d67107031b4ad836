import Big from 'big.js';
import { jsonText } from '../base/exact-json.js';
import { isObject, type Json, type JsonObject } from '../base/json.js';
import { createRandom, type Random } from '../base/random.js';
import { everyPart, partAt, withPart } from '../controls/parts.js';
import { artifactOf, bytesOf } from '../spec/bytes.js';
import { partsAt } from '../spec/parts.js';
import { fillValue } from '../spec/text/template.js';
import type { ClauseData, Context, Example, Spec } from '../spec/types.js';

export interface Sample {
  bytes: string;
  context: Context;
  breaks: string[];
}

const POOL_SIZE = 10_000;

/** Artifacts made by random edits of the spec's own, good and bad. They are the same on every run. */
export function poolOf(spec: Spec): Sample[] {
  const random = createRandom(0, 'search');
  const given = spec.data.clauses.flatMap((data) => ('violations' in data && data.violations) || []);
  const sample = (bytes: string, context: Context): Sample => ({
    bytes,
    context,
    breaks: spec.violations(artifactOf(spec, bytes), context).map(({ clause }) => clause),
  });
  const pool = [...spec.data.examples, ...given].map(({ artifact, context }) =>
    sample(bytesOf(spec, artifact), context),
  );
  while (pool.length < POOL_SIZE) {
    const example = random.pick(spec.data.examples);
    const artifact = edited(spec, example, random);
    if (spec.data.artifact === 'text' && typeof artifact !== 'string') continue;
    const bytes = spec.data.artifact === 'text' ? String(artifact) : jsonText(artifact);
    pool.push(sample(random.next() < 0.03 ? bytes + random.pick([' ', '\r\n']) : bytes, example.context));
  }
  return pool;
}

function edited(spec: Spec, { artifact: start, context }: Example, random: Random): Json {
  let artifact = start;
  for (let edits = random.pick([1, 1, 1, 2, 3]); edits > 0; edits--) {
    const data = random.pick(spec.data.clauses);
    const aimed =
      data.at !== undefined && random.next() < 0.8 ? partsAt(artifact, data.at).map(({ path }) => path) : [];
    const path = random.pick(aimed.length > 0 ? aimed : [...everyPart(artifact)].map(([each]) => each));
    artifact = withPart(artifact, path, edit(partAt(artifact, path) ?? null, hintsOf(spec, data, context, random)));
  }
  return artifact;
}

function hintsOf(spec: Spec, data: ClauseData, context: Context, random: Random): Hints {
  const { id: _id, at: _at, kind: _kind, ...rule } = data;
  const own =
    data.kind === 'keyword'
      ? keywordValue(spec, data.schema, data.pointer)
      : fillValue(Object.values(rule).filter(isPlain), context);
  const leaves = [...everyPart(random.next() < 0.8 ? own : context)].map(([, value]) => value);
  const texts = leaves.filter((value) => typeof value === 'string');
  const numbers = leaves.map((value) => Number.parseFloat(String(value))).filter((number) => Math.abs(number) < 1e15);
  return { random, texts: texts.length > 0 ? texts : ['other'], numbers: numbers.length > 0 ? numbers : [1] };
}

function isPlain(value: unknown): value is string | number {
  return typeof value === 'number' || (typeof value === 'string' && !['exact', 'any', 'token'].includes(value));
}

function keywordValue({ data }: Spec, schema: string, pointer: string): Json {
  return partsAt(data.schemas[schema]?.root ?? null, pointer)[0]?.value ?? null;
}

// The edits below share no code and no constant with the controls, or the search would find only what they find.

/** The texts and numbers of a clause and its context, near which faults are likely. */
interface Hints {
  random: Random;
  texts: string[];
  numbers: number[];
}

type Edit<T> = (value: T, hints: Hints) => Json;

const MAX_LENGTH = 6_000;
const CHARACTERS = [...'aeZQ0179 .,-_\né'];

function gibberish(words: number, { random }: Hints): string {
  const word = (): string => random.pick(['lo', 'ne', 'sa', 'tu', 'vi']) + random.pick(['m', 'rek', 'pan', 'dol']);
  return Array.from({ length: words }, word).join(' ');
}

function aboutHint({ random, numbers }: Hints): number {
  return Math.min(MAX_LENGTH, Math.max(0, Math.round(random.pick(numbers)) + random.integer(-1, 1)));
}

function spliced(text: string, { random }: Hints, removed: number, piece: string): string {
  const chars = [...text];
  const at = random.pick([0, Math.max(0, chars.length - removed), random.integer(0, chars.length)]);
  return chars.toSpliced(at, removed, piece).join('');
}

const typos: Edit<string>[] = [
  (text, hints) => spliced(text, hints, hints.random.integer(1, 3), ''),
  (text, hints) => spliced(text, hints, hints.random.integer(0, 1), hints.random.pick(CHARACTERS)),
  (text, { random }) => (random.next() < 0.5 ? text.toUpperCase() : text.toLowerCase()),
];

const ofNumber: Edit<number>[] = [
  (number, { random }) => new Big(`${random.integer(-9, 9)}e${random.integer(-3, 2)}`).plus(number).toNumber(),
  (number, { random, numbers }) =>
    new Big(random.pick(numbers))
      .times(random.pick([1, -1]))
      .plus(number)
      .toNumber(),
  (number, { random, numbers }) =>
    new Big(random.pick(numbers))
      .times(random.pick([0.01, -0.01]))
      .plus(1)
      .times(number)
      .toNumber(),
  (_, { random, numbers }) => random.pick(numbers) + random.integer(-1, 1),
  (number, { random }) => random.pick([-number, 0, String(number), 'several']),
];

const ofText: Edit<string>[] = [
  ...typos,
  (text, hints) => spliced(text, hints, 0, ` ${hints.random.pick(hints.texts)} `),
  (text, hints) =>
    text.replace(hints.random.pick(hints.texts), (found) => String(hints.random.pick(typos)(found, hints))),
  (text, { random }) =>
    text
      .split(' ')
      .filter(() => random.next() > 0.15)
      .join(' '),
  (text, hints) =>
    spliced(text, hints, 0, ` ${gibberish(hints.random.integer(1, hints.random.pick([20, 170, 900])), hints)} `),
  (text, hints) => {
    const around = (): string => gibberish(hints.random.integer(0, 110), hints);
    return [text, around(), hints.random.pick(hints.texts), around()].join(' ').trim();
  },
  (text, hints) => {
    const [words, count] = [text.trim().split(/\s+/), aboutHint(hints)];
    while (words.length > count) words.splice(hints.random.integer(0, words.length - 1), 1);
    return `${words.join(' ')} ${gibberish(count - words.length, hints)}`.trim();
  },
  (text, hints) => {
    const count = aboutHint(hints);
    return [...`${text} ${gibberish(Math.ceil(count / 4), hints)}`].slice(0, count).join('');
  },
  (text, hints) => {
    const number = hints.random.pick(text.match(/\d{1,12}(\.\d{1,9})?/g) ?? ['0']);
    return text.replace(number, String(hints.random.pick(ofNumber)(Number(number), hints)));
  },
];

const ofList: Edit<Json[]>[] = [
  (list, { random }) => list.toSpliced(random.integer(0, list.length), 1),
  (list, hints) => [...list, edit(list.at(-1) ?? 'item', hints) ?? null],
  (list) => [...list, ...list],
  (list, { random }) => random.shuffle(list),
];

const ofObject: Edit<JsonObject>[] = [(object, hints) => ({ ...object, [gibberish(1, hints)]: 1 })];

/** One random change to a value. `undefined` removes it. */
function edit(value: Json, hints: Hints): Json | undefined {
  const { random } = hints;
  if (random.next() < 0.12) return random.pick([undefined, null, '', [], {}, 3, true]);
  if (typeof value === 'string') return random.pick(ofText)(value, hints);
  if (typeof value === 'number') return random.pick(ofNumber)(value, hints);
  if (Array.isArray(value)) return random.pick(ofList)(value, hints);
  return isObject(value) ? random.pick(ofObject)(value, hints) : !value;
}
