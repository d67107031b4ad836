import { isDeepStrictEqual } from 'node:util';
import Big from 'big.js';
import { isObject, type Json } from '../base/json.js';
import { escapePattern } from '../spec/pattern.js';
import type { Context, Example } from '../spec/types.js';
import { spell } from './decimals.js';
import { everyPart, partAt } from './parts.js';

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
