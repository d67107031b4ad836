import { compilePattern } from '../pattern.js';
import { fillPattern, namesIn } from '../text/template.js';
import type { Rule, TextOptions } from '../types.js';
import type { Field } from './field.js';

interface RuleReader {
  /** The keys that may stand beside the rule's own. */
  options: string[];
  read(rule: Field, clause: Field): Rule;
}

/** The rules that are plain data, by the key that a user writes. */
export const ruleReaders: Record<string, RuleReader> = {
  contains: {
    options: ['at', 'case', 'edges'],
    read: (rule, clause) => ({ kind: 'contains', text: readText(rule), ...textOptions(clause) }),
  },
  excludes: {
    options: ['at', 'case', 'edges'],
    read: (rule, clause) => ({ kind: 'excludes', text: readText(rule), ...textOptions(clause) }),
  },
  matches: {
    options: ['at', 'case'],
    read: (rule, clause) => ({ kind: 'matches', ...readPattern(rule), ...textOptions(clause) }),
  },
  equals: {
    options: ['at', 'case'],
    read: (rule, clause) => ({ kind: 'equals', value: rule.json(), ...textOptions(clause) }),
  },
  words: { options: ['at'], read: (rule) => ({ kind: 'words', ...readBounds(rule) }) },
  chars: { options: ['at'], read: (rule) => ({ kind: 'chars', ...readBounds(rule) }) },
  near: { options: ['at'], read: readNear },
};

function readText(field: Field): string {
  return Array.isArray(field.value) ? field.expected('one text. For several, write a clause for each') : field.text();
}

function textOptions(clause: Field): TextOptions {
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

function readBounds(field: Field): { min?: number; max?: number } {
  const what = 'an object with "min", "max" or both, such as { min: 8, max: 60 }';
  const bounds: { min?: number; max?: number } = {};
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

function readNear(field: Field): Rule {
  field.keys('an object such as { value: "{{total}}", within: 0.01 }', ['value', 'within']);
  const amount = (part: Field, what: string): number | string =>
    typeof part.value === 'number' && Number.isFinite(part.value) ? part.value : part.text(what);
  return {
    kind: 'near',
    value: amount(field.get('value'), 'a number, or a "{{name}}" in quotes'),
    within: amount(field.get('within'), 'a distance such as 0, 0.5 or "2%"'),
  };
}
