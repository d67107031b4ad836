import RandExp from 'randexp';
import { exactNumber } from '../base/exact-json.js';
import { isObject, type Json } from '../base/json.js';
import type { Random } from '../base/random.js';

const HOST = /^[a-z]+:\/\/[^/]+(?=\/.*[a-z\d])|@[\w.-]+$/i;

/** Another value that looks like this one. A value with nothing to draw, such as `true`, comes back as it is. */
export function sameShape(value: Json, random: Random): Json {
  if (typeof value === 'string') return sameShapeText(value, random);
  if (typeof value === 'bigint') {
    // A verifier may rely on the type, so a value that a number could hold is drawn again.
    const drawn = exactNumber(String(value).replace(/\d+/, (digits) => redraw(digits, random)));
    return typeof drawn === 'bigint' ? drawn : sameShape(value, random);
  }
  if (typeof value === 'number') {
    const drawn = Number(
      String(value).replace(/\d+(\.\d+)?/, (digits) => redraw(digits, random).replace(/(?<=\.\d*)0$/, '5')),
    );
    return Number.isFinite(drawn) ? drawn : value;
  }
  if (Array.isArray(value)) return value.map((item) => sameShape(item, random));
  if (!isObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, part]) => [key, sameShape(part, random)]));
}

/**
 * Draws one token again: the longest that has a digit, or else the longest. The rest stays, because a prefix such as
 * `REF-`, a month or a host is part of the shape.
 */
export function sameShapeText(text: string, random: Random): string {
  const tokens = [...text.replace(HOST, (host) => ' '.repeat(host.length)).matchAll(/[a-z\d]+/gi)];
  const numbered = tokens.filter(([token]) => /\d/.test(token));
  const chosen = (numbered.length > 0 ? numbered : tokens).sort((a, b) => a[0].length - b[0].length).at(-1);
  if (!chosen) return text;
  return text.slice(0, chosen.index) + redraw(chosen[0], random) + text.slice(chosen.index + chosen[0].length);
}

const CATEGORIES = [/\p{Nd}/u, /\p{Lu}/u, /\p{Ll}/u, /\p{Lo}/u];

/** A letter or digit of the same kind from close by in Unicode, and so nearly always of the same script. */
export function otherInScript(char: string, random: Random): string {
  const [code, kind] = [char.codePointAt(0) ?? 0, CATEGORIES.find((category) => category.test(char))];
  const near = [-3, -2, -1, 1, 2, 3].map((step) => String.fromCodePoint(Math.max(0, code + step) % 0x110000));
  const isNormal = (text: string): boolean => text.normalize('NFKC') === text;
  const alike = near.filter((other) => kind?.test(other) && isNormal(other) === isNormal(char));
  return alike.length > 0 ? random.pick(alike) : char;
}

/** As `sameShapeText`, for a text that has no ASCII letter or digit. */
export function sameShapeInScript(text: string, random: Random): string {
  const [token = ''] = (text.match(/\p{Nd}+/gu) ?? text.match(/\p{L}+/gu) ?? []).sort((a, b) => b.length - a.length);
  return text.replace(token, () => [...token].map((char) => otherInScript(char, random)).join(''));
}

function redraw(token: string, random: Random): string {
  const letters = /\d/.test(token) && /^[\da-f]+$/i.test(token) ? 'abcdef' : 'abcdefghijklmnopqrstuvwxyz';
  return token.replace(/[a-z\d]/gi, (char, index: number) => {
    if (/[a-z]/.test(char)) return random.pick([...letters]);
    if (/[A-Z]/.test(char)) return random.pick([...letters]).toUpperCase();
    if (index > 0) return String(random.integer(0, 9));
    return char === '0' && token.length > 1 ? char : String(random.integer(1, 9));
  });
}

/** A text drawn from a regular expression, or `undefined`. Look-arounds are ignored, so the caller checks the text. */
export function fromPattern(pattern: string, random: Random): string | undefined {
  try {
    const generator = new RandExp(pattern);
    generator.max = 6;
    generator.randInt = random.integer;
    return generator.gen();
  } catch {
    return undefined;
  }
}
