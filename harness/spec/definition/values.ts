import { compilePattern } from '../pattern.js';
import type { TextOptions } from '../text/find.js';
import { fillPattern, namesIn } from '../text/template.js';
import type { Field } from './field.js';

export interface Bounds {
  min?: number;
  max?: number;
}

export function readText(field: Field): string {
  return Array.isArray(field.value) ? field.expected('one text. For several, write a clause for each') : field.text();
}

export function textOptions(clause: Field): TextOptions {
  const [letterCase, edges] = [clause.get('case'), clause.get('edges')];
  return {
    ...(letterCase.given && { case: letterCase.choice('exact', 'any') }),
    ...(edges.given && { edges: edges.choice('token', 'any') }),
  };
}

export function readPattern(field: Field): { pattern: string; case?: 'any' } {
  const regex = field.value instanceof RegExp ? field.value : undefined;
  if (regex && /[^giu]/.test(regex.flags)) field.refuse('A pattern takes only the flags i and u. Remove the others.');
  const pattern = regex?.source ?? field.text("a regular expression in quotes, such as 'ORD-\\d{4}'");
  if (pattern.startsWith('(?i)')) field.refuse('JavaScript has no (?i). Remove it, and give the clause "case: any".');
  const standIns = Object.fromEntries(namesIn(pattern).map((name) => [name, name]));
  field.blame(() => compilePattern(fillPattern(pattern, standIns)));
  return { pattern, ...(regex?.ignoreCase && { case: 'any' }) };
}

export function readBounds(field: Field): Bounds {
  const what = 'an object with "min", "max" or both, such as { min: 8, max: 60 }';
  const bounds: Bounds = {};
  for (const key of field.keys(what, ['min', 'max']) as ('min' | 'max')[]) {
    const { value } = field.get(key);
    const whole = typeof value === 'number' && Number.isSafeInteger(value) && value >= 0;
    bounds[key] = whole ? value : field.get(key).expected('a whole number from 0 up');
  }
  const { min, max } = bounds;
  if (min === undefined && max === undefined) field.expected(what);
  if (max !== undefined && (min ?? 0) > max) field.refuse(`"min" (${min}) is above "max" (${max}). Swap them.`);
  return bounds;
}

export function readNear(field: Field): Record<'value' | 'within', number | string> {
  field.keys('an object such as { value: "{{total}}", within: 0.01 }', ['value', 'within']);
  const amount = (part: Field, what: string): number | string =>
    typeof part.value === 'bigint'
      ? String(part.value)
      : typeof part.value === 'number' && Number.isFinite(part.value)
        ? part.value
        : part.text(what);
  return {
    value: amount(field.get('value'), 'a number, or a "{{name}}" in quotes'),
    within: amount(field.get('within'), 'a distance such as 0, 0.5 or "2%"'),
  };
}
