import { isDeepStrictEqual } from 'node:util';
import Big from 'big.js';
import { isObject, type Json } from '../base/json.js';
import { spell } from '../base/numeral.js';
import { jsonProblem } from '../spec/limits.js';
import { partsAt } from '../spec/parts.js';
import { escapePattern } from '../spec/pattern.js';
import { textOf } from '../spec/text/template.js';
import type { Context, Example, Vary } from '../spec/types.js';
import { everyPart, type Path, partAt, withParts } from './parts.js';
import { isOpen } from './prove.js';
import { repair } from './repair.js';
import { mendBySchema } from './schema/mend.js';
import { fromPattern, sameShape, sameShapeInScript } from './shape.js';
import type { Drawing } from './site.js';

const ATTEMPTS = 12;

/** The live artifact, repaired if it is bad; or else an example moved to its context; or else nothing. */
export function liveBase(drawing: Drawing, live: Example): Example | undefined {
  // Bytes that no spec could hold as an example, such as half an emoji, are no base for controls.
  let base = jsonProblem(live.artifact) ? undefined : repair(drawing, withSchemasMended(drawing, live));
  for (const example of drawing.spec.data.examples) base ??= repair(drawing, transplant(example, live.context));
  return base;
}

/** Made-up values are a poor stand-in for the user's own, so an artifact that is smaller than an example is left. */
function withSchemasMended({ spec, random }: Drawing, live: Example): Example {
  const schemas = Object.entries(spec.data.schemas);
  const sizeOf = ({ artifact }: Example): number => [...everyPart(artifact)].length;
  if (schemas.length === 0 || sizeOf(live) <= sizeOf(spec.data.examples[0] as Example)) return live;
  return schemas.reduce(({ artifact, context }, [name, bundle]) => {
    const at = spec.data.clauses.find((data) => data.kind === 'keyword' && data.schema === name)?.at;
    const changes = partsAt(artifact, at).flatMap(({ path, value }): [Path, Json][] =>
      value === undefined ? [] : [[path, mendBySchema(bundle, value, random)]],
    );
    return { artifact: withParts(artifact, changes), context };
  }, live);
}

/** The example with the values that the spec varies drawn afresh; as it is, if no draw leaves it good. */
export function varied(drawing: Drawing, example: Example): Example {
  const { spec } = drawing;
  const ways = Object.entries(spec.data.vary).filter(([name]) => Object.hasOwn(example.context, name));
  for (let attempt = 0; attempt < ATTEMPTS && ways.length > 0; attempt++) {
    const drawn = ways.map(([name, way]) => [name, draw(way, example.context[name] ?? null, drawing)] as const);
    const context = { ...example.context, ...Object.fromEntries(drawn) };
    if (drawn.some(([name]) => overlaps(name, context, example.context))) continue;
    const fresh = repair(drawing, transplant(example, context));
    if (fresh && !isOpen(spec, fresh, [])) return fresh;
  }
  return example;
}

function draw(way: Vary, value: Json, { random, depth }: Drawing): Json {
  if (way === 'shape') {
    const inOtherScript = depth === 'audit' && typeof value === 'string' && !/[a-z\d]/i.test(value);
    return inOtherScript ? sameShapeInScript(value, random) : sameShape(value, random);
  }
  if ('oneOf' in way) return random.pick(way.oneOf);
  const text = fromPattern(way.pattern, random);
  if (text === undefined) return value;
  return typeof value === 'number' && Number.isFinite(Number(text)) ? Number(text) : text;
}

/** Whether one value contains another, or is contained in it, where the example's values did not. */
function overlaps(name: string, context: Context, original: Context): boolean {
  const nested = (values: Context, other: string): boolean => {
    const [a = '', b = ''] = [name, other].map((key) => textOf(values[key] ?? null).toLowerCase());
    return a.includes(b) || b.includes(a);
  };
  return Object.keys(context).some((other) => other !== name && nested(context, other) && !nested(original, other));
}

type Change = [from: Json, to: Json];

/** The example under another context, with each value that differs replaced wherever the artifact has it. */
export function transplant(example: Example, context: Context): Example {
  const changes = [...everyPart(example.context)].slice(1).flatMap(([path, from]): Change[] => {
    const to = partAt(context, path);
    const telling = from !== null && from !== '' && typeof from !== 'boolean';
    return telling && to !== undefined && !isDeepStrictEqual(from, to) ? [[from, to]] : [];
  });
  const inText = textReplacer(changes);
  const replace = (value: Json): Json => {
    const change = changes.find(([from]) => isDeepStrictEqual(from, value));
    if (change) return change[1];
    if (typeof value === 'string') return inText(value);
    if (Array.isArray(value)) return value.map(replace);
    if (!isObject(value)) return value;
    return Object.fromEntries(Object.entries(value).map(([key, part]) => [key, replace(part)]));
  };
  return { artifact: replace(example.artifact), context };
}

/** Replaces in one pass, so that a new value is never taken for an old one, and only whole tokens and numbers. */
function textReplacer(changes: Change[]): (text: string) => string {
  const texts = new Map(changes.flatMap(spellings));
  if (texts.size === 0) return (text) => text;
  const any = [...texts.keys()].sort((a, b) => b.length - a.length).map(escapePattern);
  const pattern = new RegExp(`(?<![a-zA-Z\\d]|\\d[.,](?=\\d))(?:${any.join('|')})(?![a-zA-Z\\d]|(?<=\\d)[.,]\\d)`, 'g');
  return (text) => text.replace(pattern, (found) => texts.get(found) ?? found);
}

/** A text may write 1250.5 as `1250.50` or `1,250.50`, and the new number is written the same way. */
function spellings([from, to]: Change): [string, string][] {
  if (typeof from === 'object' || typeof to === 'object') return [];
  if (typeof from !== 'number' || typeof to !== 'number') return [[String(from), String(to)]];
  const [old, fresh] = [new Big(from), new Big(to)];
  return [2, 0].flatMap((places) =>
    [true, false].map((grouped): [string, string] => [spell(old, places, grouped), spell(fresh, places, grouped)]),
  );
}
