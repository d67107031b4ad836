import { escapePattern } from '../pattern.js';
import type { TextOptions } from '../types.js';

const tokenCharacter = String.raw`[\p{L}\p{M}\p{N}_]`;
const startsInToken = new RegExp(`^${tokenCharacter}`, 'u');
const endsInToken = new RegExp(`${tokenCharacter}$`, 'u');

/** The first occurrence of `sought`, as it stands in `text`. Unless options say otherwise, case counts and edges do not. */
export function findText(text: string, sought: string, options: TextOptions = {}): string | undefined {
  if (options.case !== 'any' && options.edges !== 'token') return text.includes(sought) ? sought : undefined;
  const whole = options.edges === 'token';
  const before = whole && startsInToken.test(sought) ? `(?<!${tokenCharacter})` : '';
  const after = whole && endsInToken.test(sought) ? `(?!${tokenCharacter})` : '';
  return new RegExp(before + escapePattern(sought) + after, options.case === 'any' ? 'iu' : 'u').exec(text)?.[0];
}
